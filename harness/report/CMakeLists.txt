warpgauge_layer(report PUBLIC warpgauge_core nlohmann_json::nlohmann_json)
