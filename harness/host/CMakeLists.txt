warpgauge_layer(host PUBLIC warpgauge_measure)
