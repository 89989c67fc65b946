# The stemdb command. It uses the public API alone.
