warpgauge_layer(fleet PUBLIC warpgauge_health)
