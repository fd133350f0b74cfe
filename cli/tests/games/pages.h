/* The 2D render API, a page a tick, for probe.c. */

enum { SIDE = 16 };

static SDL_Texture *art;
static Uint8 texels[SIDE * SIDE * 4];

#ifdef SDL3
#define WHITE {1, 1, 1, 1}
#define SDL_CreateRGBSurfaceWithFormat(flags, w, h, depth, format) SDL_CreateSurface(w, h, format)
#else
#define WHITE {255, 255, 255, 255}
#endif

static const SDL_Vertex corners[4] = {
    {{8, 8}, WHITE, {1, 0}}, {{40, 8}, WHITE, {0, 0}}, {{40, 40}, WHITE, {0, 1}}, {{8, 40}, WHITE, {1, 1}}};

static SDL_Texture *create(Uint32 format, SDL_TextureAccess access) {
    return SDL_CreateTexture(renderer, format, access, SIDE, SIDE);
}

/* Four quarters in different colours, of which the last is half transparent. It is saved as art.bmp. */
static void make_art(void) {
    static const Uint8 quarters[4][4] = {{220, 40, 40, 255}, {40, 200, 60, 255}, {50, 80, 230, 255}, {240, 220, 30, 128}};
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_RGBA32);
    for (size_t i = 0; i < sizeof texels / 4; i++) {
        memcpy(texels + 4 * i, quarters[i % SIDE / 8 + i / SIDE / 8 * 2], 4);
    }
    memcpy(surface->pixels, texels, sizeof texels);
    SDL_SaveBMP(surface, "art.bmp");
    SDL_DestroySurface(surface);
    surface = SDL_LoadBMP("art.bmp");
    art = SDL_CreateTextureFromSurface(renderer, surface);
    SDL_DestroySurface(surface);
}

static void put(SDL_Texture *texture, int slot) {
    const int row = slot / 5;
    SDL_RenderTexture(renderer, texture, NULL, &(SDL_FRect){(float)(2 + slot % 5 * 18), (float)(2 + row * 18), SIDE, SIDE});
}

static void copies(void) {
    put(art, 0);
    SDL_RenderTexture(renderer, art, &(SDL_FRect){4, 4, 20, 8}, &(SDL_FRect){20.7f, 2.2f, 24, 16});
    SDL_RenderTextureRotated(renderer, art, NULL, &(SDL_FRect){50, 2, 16, 16}, 0, NULL, SDL_FLIP_VERTICAL);
    SDL_RenderTextureRotated(renderer, art, NULL, &(SDL_FRect){4, 30, 32, 16}, 90, NULL, SDL_FLIP_HORIZONTAL);
    SDL_RenderTextureRotated(renderer, art, NULL, &(SDL_FRect){70, 50, 16, 16}, 180, &(SDL_FPoint){0, 0}, SDL_FLIP_NONE);
    SDL_RenderTexture(renderer, art, NULL, &(SDL_FRect){88, -8, 16, 16});
    SDL_RenderTexture(renderer, NULL, NULL, NULL);
}

static void blends(void) {
    const SDL_BlendMode modes[] = {SDL_BLENDMODE_NONE, SDL_BLENDMODE_ADD, SDL_BLENDMODE_MOD, SDL_BLENDMODE_BLEND};
    SDL_SetTextureColorMod(art, 255, 200, 100);
    SDL_SetTextureAlphaMod(art, 180);
    SDL_SetRenderDrawColor(renderer, 200, 100, 50, 128);
    for (int i = 0; i < 4; i++) {
        SDL_SetTextureBlendMode(art, modes[i]);
        SDL_SetRenderDrawBlendMode(renderer, modes[i]);
        put(art, i);
        SDL_RenderFillRect(renderer, &(SDL_FRect){(float)(2 + i * 18), 30, 16, 16});
    }
    SDL_SetTextureColorMod(art, 255, 255, 255);
    SDL_SetTextureAlphaMod(art, 255);
}

static void shapes(void) {
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 200);
    SDL_RenderRect(renderer, &(SDL_FRect){2, 2, 20, 12});
    SDL_RenderPoint(renderer, 30, 5);
    SDL_RenderLines(renderer, (SDL_FPoint[]){{4, 20}, {4, 28}, {40, 28}}, 3);
    SDL_SetRenderDrawColor(renderer, 255, 255, 0, 255);
    SDL_RenderLines(renderer, (SDL_FPoint[]){{26, 10}, {36, 20}}, 2);
}

static void views(void) {
    SDL_SetRenderViewport(renderer, &(SDL_Rect){11, 7, 70, 50});
    SDL_SetRenderScale(renderer, 2, 2);
    SDL_SetRenderClipRect(renderer, &(SDL_Rect){3, 1, 25, 20});
    SDL_RenderTexture(renderer, art, NULL, &(SDL_FRect){10, 4, 16, 16});
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 60);
    SDL_RenderFillRect(renderer, NULL);
    SDL_SetRenderClipRect(renderer, NULL);
    SDL_SetRenderScale(renderer, 1, 1);
    SDL_SetRenderViewport(renderer, NULL);
}

static void logical_size(int width, int height) {
#ifdef SDL3
    SDL_SetRenderLogicalPresentation(renderer, width, height, width ? SDL_LOGICAL_PRESENTATION_LETTERBOX : SDL_LOGICAL_PRESENTATION_DISABLED);
#else
    SDL_RenderSetLogicalSize(renderer, width, height);
#endif
}

static void letterbox(void) {
    logical_size(32, 32);
    SDL_RenderTexture(renderer, art, NULL, NULL);
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_RenderRect(renderer, &(SDL_FRect){4, 4, 40, 8});
}

static void formats(void) {
    const Uint32 all[] = {SDL_PIXELFORMAT_RGB565, SDL_PIXELFORMAT_ARGB1555, SDL_PIXELFORMAT_RGB24,
                          SDL_PIXELFORMAT_BGRA8888, SDL_PIXELFORMAT_XRGB8888, SDL_PIXELFORMAT_IYUV};
    Uint8 converted[sizeof texels];
    for (int i = 0; i < 6; i++) {
        SDL_Texture *texture = create(all[i], SDL_TEXTUREACCESS_STREAMING);
        const int pitch = SIDE * (int)SDL_BYTESPERPIXEL(all[i]);
        SDL_ConvertPixels(SIDE, SIDE, SDL_PIXELFORMAT_RGBA32, texels, SIDE * 4, all[i], converted, pitch);
        SDL_UpdateTexture(texture, NULL, converted, pitch);
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
        put(texture, i);
        if (all[i] == SDL_PIXELFORMAT_IYUV) {
            SDL_UpdateYUVTexture(texture, NULL, converted, SIDE, converted + 320, 8, converted + 256, 8);
            put(texture, 6);
        }
        SDL_DestroyTexture(texture);
    }
}

static void palettes(void) {
    const SDL_Color colors[2] = {{255, 0, 255, 255}, {0, 200, 200, 255}};
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 8, SDL_PIXELFORMAT_INDEX8);
    memset(surface->pixels, 1, 100);
#ifdef SDL3
    SDL_Palette *palette = SDL_CreateSurfacePalette(surface);
    SDL_SetPaletteColors(palette, colors, 0, 2);
    SDL_SetSurfaceColorKey(surface, true, 0);
    SDL_Texture *indexed = create(SDL_PIXELFORMAT_INDEX8, SDL_TEXTUREACCESS_STATIC);
    SDL_UpdateTexture(indexed, NULL, surface->pixels, surface->pitch);
    SDL_SetTexturePalette(indexed, palette);
    put(indexed, 1);
#else
    SDL_SetPaletteColors(surface->format->palette, colors, 0, 2);
    SDL_SetColorKey(surface, SDL_TRUE, 0);
    SDL_SetSurfaceRLE(surface, 1);
#endif
    put(SDL_CreateTextureFromSurface(renderer, surface), 0);
    SDL_DestroySurface(surface);
}

static void updates(void) {
    SDL_Texture *texture = create(SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING);
    SDL_UpdateTexture(texture, NULL, texels, SIDE * 4);
    put(texture, 0);
    void *row = texels;
    int pitch = 0;
    SDL_LockTexture(texture, &(SDL_Rect){3, 5, 9, 1}, &row, &pitch);
    memset(row, 255, 36);
    SDL_UnlockTexture(texture);
    put(texture, 1);
    SDL_UpdateTexture(texture, &(SDL_Rect){9, 9, 4, 4}, texels, SIDE * 4);
    put(texture, 2);
}

static void targets(void) {
    const Uint32 all[] = {SDL_PIXELFORMAT_ARGB8888, SDL_PIXELFORMAT_XRGB8888};
    for (int i = 0; i < 2; i++) {
        SDL_Texture *target = create(all[i], SDL_TEXTUREACCESS_TARGET);
        SDL_SetRenderTarget(renderer, target);
        SDL_SetRenderDrawColor(renderer, 90, 0, 90, 40);
        SDL_RenderClear(renderer);
        SDL_RenderTexture(renderer, art, NULL, &(SDL_FRect){4, 4, 8, 8});
        SDL_SetRenderTarget(renderer, NULL);
        SDL_SetTextureBlendMode(target, SDL_BLENDMODE_BLEND);
        put(target, i);
        SDL_DestroyTexture(target);
    }
}

static void geometry(void) { SDL_RenderGeometry(renderer, art, corners, 4, (int[]){0, 1, 2, 2, 3, 0}, 6); }

static void sdl3_only(void) {
#ifdef SDL3
    SDL_RenderTextureTiled(renderer, art, NULL, 1, &(SDL_FRect){1, 1, 40, 20});
    SDL_RenderTexture9Grid(renderer, art, NULL, 4, 4, 4, 4, 1, &(SDL_FRect){44, 1, 24, 24});
    SDL_RenderTexture9GridTiled(renderer, art, NULL, 4, 4, 4, 4, 1, &(SDL_FRect){70, 1, 24, 24}, 1);
    SDL_RenderTextureAffine(renderer, art, NULL, &(SDL_FPoint){2, 28}, &(SDL_FPoint){2, 44}, &(SDL_FPoint){18, 28});
    SDL_SetRenderDrawColor(renderer, 255, 128, 0, 255);
    SDL_RenderDebugTextFormat(renderer, 2, 50, "%d%s%.1f%d%d%d%d", 1, "a", 2.5, 3, 4, 5, 6);
#endif
}

/* SDL turns a texture in fixed point, so a few pixels along the edges of this page may differ. */
static void turned(void) {
    SDL_RenderTextureRotated(renderer, art, NULL, &(SDL_FRect){10, 14, 32, 32}, 30, NULL, SDL_FLIP_NONE);
    SDL_RenderTextureRotated(renderer, art, NULL, &(SDL_FRect){60, 30, 16, 16}, -110, &(SDL_FPoint){2, 2}, SDL_FLIP_HORIZONTAL);
}

static void resize(void) {
    SDL_SetWindowSize(window, 50, 70);
    SDL_PumpEvents();
    SDL_RenderClear(renderer);
    SDL_RenderTexture(renderer, art, NULL, &(SDL_FRect){30, 50, 16, 16});
}

static void draw_page(void) {
    void (*const pages[])(void) = {copies,   blends,  shapes,  views,    letterbox, formats,
                                   palettes, updates, targets, geometry, sdl3_only, turned,  resize};
    logical_size(0, 0);
    SDL_SetRenderDrawColor(renderer, 60, 70, 90, 255);
    SDL_RenderClear(renderer);
    pages[tick % 13]();
}
