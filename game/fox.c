/* A fox gathers gems at night. The arrow keys run, Space leaps, a click drops a gem, and Escape quits.
 *
 * It is an ordinary SDL game that knows nothing of laige-scene. It draws with every blend mode, lights
 * the night in a render target, and shows its score through a clip. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "sdl.h"

#ifndef SDL3
#include <SDL2/SDL_image.h>
#include <SDL2/SDL_ttf.h>
#define SDL_LoadPNG IMG_Load
#endif

enum { WIDTH = 320, HEIGHT = 180, GROUND = 148, TILE = 16, GEMS = 6, FIREFLIES = 8 };

typedef struct {
    int x, y;
    bool is_taken;
} Gem;

typedef struct {
    int x, height, rise;
    bool is_running, faces_left;
} Fox;

static SDL_Renderer *renderer;
static SDL_Texture *sky, *pines, *ground, *fox_frames, *gem_frames, *glow, *night;
static Fox fox = {.x = 24};
static Gem gems[GEMS];
static SDL_Point fireflies[FIREFLIES];
static int score;

static SDL_Texture *load(const char *name, SDL_BlendMode blend) {
    char path[64];
    SDL_snprintf(path, sizeof path, "../scenes/art/forest-%s.png", name);
    SDL_Surface *surface = SDL_LoadPNG(path);
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
    if (!texture) {
        SDL_Log("cannot load %s: %s", path, SDL_GetError());
        exit(EXIT_FAILURE);
    }
    SDL_DestroySurface(surface);
    SDL_SetTextureBlendMode(texture, blend);
    SDL_SetTextureScaleMode(texture, SDL_SCALEMODE_NEAREST);
    return texture;
}

static void start(void) {
    renderer = open_window("Fox", WIDTH, HEIGHT);
    sky = load("sky", SDL_BLENDMODE_NONE);
    pines = load("pines", SDL_BLENDMODE_BLEND);
    ground = load("ground", SDL_BLENDMODE_BLEND);
    fox_frames = load("fox", SDL_BLENDMODE_BLEND);
    gem_frames = load("gem", SDL_BLENDMODE_BLEND);
    glow = load("glow", SDL_BLENDMODE_ADD);
    night = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, WIDTH, HEIGHT);
    SDL_SetTextureBlendMode(night, SDL_BLENDMODE_MOD);

    srand((unsigned)time(NULL));
    for (int i = 0; i < GEMS; i++) {
        gems[i] = (Gem){.x = 80 + 40 * i, .y = GROUND - (i % 2 ? 52 : 20)};
    }
    for (int i = 0; i < FIREFLIES; i++) {
        fireflies[i].x = rand() % WIDTH;
        fireflies[i].y = 60 + rand() % 70;
    }
}

/* Returns whether the game goes on. */
static bool read_input(void) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        const bool is_key = event.type == SDL_EVENT_KEY_DOWN;
        if (event.type == SDL_EVENT_QUIT || (is_key && key_of(&event) == SDL_SCANCODE_ESCAPE)) {
            return false;
        }
        if (is_key && key_of(&event) == SDL_SCANCODE_SPACE && fox.height == 0) {
            fox.rise = 8;
        }
        if (event.type == SDL_EVENT_MOUSE_BUTTON_DOWN) {
            gems[0] = (Gem){.x = (int)event.button.x - TILE / 2, .y = (int)event.button.y - TILE / 2};
        }
    }
    const bool left = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_LEFT];
    const bool right = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_RIGHT];
    fox.is_running = left != right;
    fox.faces_left = fox.is_running ? left : fox.faces_left;
    return true;
}

static void update(void) {
    if (fox.is_running) {
        fox.x = SDL_clamp(fox.x + (fox.faces_left ? -2 : 2), 0, WIDTH - 32);
    }
    fox.height = SDL_max(fox.height + fox.rise, 0);
    fox.rise = fox.height > 0 ? fox.rise - 1 : 0;
    for (Gem *gem = gems; gem < gems + GEMS; gem++) {
        const bool is_near = abs(gem->x - fox.x - 8) < 8 && abs(gem->y - (GROUND - 20 - fox.height)) < 16;
        if (is_near && !gem->is_taken) {
            gem->is_taken = true;
            score++;
        }
    }
    fireflies[rand() % FIREFLIES].x += rand() % 3 - 1;
}

static SDL_FRect rect(int x, int y, int width, int height) {
    return (SDL_FRect){(float)x, (float)y, (float)width, (float)height};
}

static void draw(SDL_Texture *texture, SDL_FRect src, int x, int y, bool is_flipped) {
    const SDL_FRect dst = {(float)x, (float)y, src.w, src.h};
    SDL_RenderTextureRotated(renderer, texture, &src, &dst, 0, NULL, is_flipped ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
}

static void draw_land(void) {
    SDL_RenderTexture(renderer, sky, NULL, NULL);
    for (int x = -fox.x / 8; x < WIDTH; x += 256) {
        draw(pines, rect(0, 0, 256, 140), x, HEIGHT - 140, false);
    }
    for (int x = 0; x < WIDTH; x += TILE) {
        draw(ground, rect(TILE, 0, TILE, TILE), x, GROUND, false);
        draw(ground, rect(4 * TILE, 0, TILE, TILE), x, GROUND + TILE, false);
    }
}

static void draw_gems(int step) {
    for (const Gem *gem = gems; gem < gems + GEMS; gem++) {
        if (!gem->is_taken) {
            draw(gem_frames, rect(step / 2 % 6 * TILE, 0, TILE, TILE), gem->x, gem->y, false);
        }
    }
}

static void draw_fox(int step) {
    int frame = fox.is_running ? step % 6 : 8 + step / 4 % 2;
    if (fox.height > 0) {
        frame = fox.rise > 0 ? 6 : 7;
    }
    const int top = GROUND - 21 - fox.height;
    draw(fox_frames, rect(frame % 5 * 32, frame / 5 * 22, 32, 22), fox.x, top, fox.faces_left);
}

/* Lights are added up in a target, which then darkens the scene wherever they are not. */
static void draw_night(void) {
    const SDL_FRect halo = rect(0, 0, 48, 48);
    const SDL_FRect lantern = rect(fox.x - 56, GROUND - 84 - fox.height, 144, 144);
    SDL_SetRenderTarget(renderer, night);
    SDL_SetRenderDrawColor(renderer, 150, 150, 200, 255);
    SDL_RenderClear(renderer);
    SDL_RenderTexture(renderer, glow, &halo, &lantern);
    SDL_SetRenderTarget(renderer, NULL);
    SDL_RenderTexture(renderer, night, NULL, NULL);
    for (int i = 0; i < FIREFLIES; i++) {
        draw(glow, rect(4 * 48, 0, 48, 48), fireflies[i].x - 24, fireflies[i].y - 24, false);
    }
}

static void draw_text(const char *text, int x, int y) {
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
#ifdef SDL3
    SDL_RenderDebugText(renderer, (float)x, (float)y, text);
#else
    static TTF_Font *font;
    if (!font && TTF_Init() == 0) {
        font = TTF_OpenFont("font.bdf", 0);
    }
    SDL_Surface *surface = TTF_RenderUTF8_Blended(font, text, (SDL_Color){255, 255, 255, 255});
    if (surface) {
        SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
        draw(texture, rect(0, 0, surface->w, surface->h), x, y, false);
        SDL_DestroyTexture(texture);
        SDL_DestroySurface(surface);
    }
#endif
}

/* The score, and a row of gems that a clip uncovers as it grows. */
static void draw_score(void) {
    const SDL_FRect panel = rect(4, 4, 8 + GEMS * 10, 30);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 10, 10, 30, 160);
    SDL_RenderFillRect(renderer, &panel);
    SDL_SetRenderDrawColor(renderer, 250, 200, 90, 255);
    SDL_RenderRect(renderer, &panel);

    char label[16];
    SDL_snprintf(label, sizeof label, "GEMS %d", score);
    draw_text(label, 9, 8);
    SDL_SetRenderClipRect(renderer, &(SDL_Rect){4, 16, 5 + SDL_min(score, GEMS) * 10, TILE});
    for (int i = 0; i < GEMS; i++) {
        draw(gem_frames, rect(TILE, 0, TILE, TILE), 5 + i * 10, 16, false);
    }
    SDL_SetRenderClipRect(renderer, NULL);
}

int main(void) {
    start();
    while (read_input()) {
        const int step = (int)(SDL_GetTicks() / 70);
        update();
        draw_land();
        draw_gems(step);
        draw_fox(step);
        draw_night();
        draw_score();
        SDL_RenderPresent(renderer);
    }
    SDL_Quit();
    return EXIT_SUCCESS;
}
