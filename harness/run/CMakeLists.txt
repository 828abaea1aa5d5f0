warpgauge_layer(run PUBLIC warpgauge_protocol)
