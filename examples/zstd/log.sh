#!/bin/sh
# Writes a made-up server's log, which stands for your data.
awk 'BEGIN {
    split("GET GET GET POST PUT", method)
    split("/ /index.html /login /api/v1/items /api/v1/orders /static/app.js /search", path)
    for (line = 0; line < 20000; line++) {
        seed = (seed * 75 + 74) % 65537
        printf "10.0.%d.%d [%d] %s %s %d %d\n", seed % 3, seed % 41, 1700000000 + line / 7,
            method[seed % 5 + 1], path[seed % 7 + 1], seed % 23 ? 200 : 404, 512 * (seed % 13)
    }
}' > server.log
