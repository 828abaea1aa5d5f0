warpgauge_layer(analyze PUBLIC warpgauge_report PRIVATE Boost::headers Threads::Threads)
