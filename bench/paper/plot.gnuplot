# Draws the accuracies that stemdb_paper wrote: gnuplot -c plot.gnuplot DATA PICTURE.png
set terminal pngcairo size 1400,560 font "sans,15" linewidth 2
set output ARG2
set multiplot layout 1,2
set border 3 linecolor "#666666"
set tics nomirror out
set grid ytics linecolor "#dddddd" linetype 1 linewidth 0.5
set yrange [0:102]
set ylabel "Top result is the event (%)"
set style data linespoints
set linetype 1 linecolor "#0072b2" pointtype 7 pointsize 1.3
set linetype 2 linecolor "#d55e00" pointtype 5 pointsize 1.3
set linetype 3 linecolor "#009e73" pointtype 9 pointsize 1.6

set title "Noisy cues"
set xlabel "Error rate (%)"
set xrange [-2:52]
plot ARG1 index 0 using 1:2 title "STEM", "" index 0 using 1:3 title "GAM"

set title "Partial cues"
set xlabel "Inputs kept"
set xrange [5.2:0.8]
set xtics 1
plot ARG1 index 1 using 1:2 title "STEM", "" index 1 using 1:3 title "GAM", \
     "" index 1 using 1:4 title "stemdb's coding"
unset multiplot
