"""A fleet of stores on Spark: a data source, and recall. It needs the extra `stemdb[spark]`.

The driver and every worker need this package, and the stores under the same path.
"""

from stemdb.spark.recalling import recall
from stemdb.spark.source import register

__all__ = ["recall", "register"]
