warpgauge_layer(tryout PUBLIC warpgauge_render warpgauge_run)
warpgauge_embed(tryout)
