warpgauge_layer(core PUBLIC warpgauge_contract fmt::fmt PRIVATE Boost::headers Threads::Threads)
