/* A game for the tests of scripts: a title, then a button, then a battle.
 * Its arguments are the ticks of the title and the button's x. */
#include <stdio.h>
#include <stdlib.h>

#include "../../../game/sdl.h"

#ifndef SDL3
#define SDL_INIT_GAMEPAD SDL_INIT_GAMECONTROLLER
#define SDL_EVENT_GAMEPAD_ADDED SDL_CONTROLLERDEVICEADDED
#define SDL_EVENT_GAMEPAD_BUTTON_DOWN SDL_CONTROLLERBUTTONDOWN
#define SDL_GAMEPAD_AXIS_LEFTX SDL_CONTROLLER_AXIS_LEFTX
#define SDL_GAMEPAD_AXIS_RIGHT_TRIGGER SDL_CONTROLLER_AXIS_TRIGGERRIGHT
#define SDL_GAMEPAD_BUTTON_START SDL_CONTROLLER_BUTTON_START
#define SDL_Gamepad SDL_GameController
#define SDL_OpenGamepad SDL_GameControllerOpen
#define SDL_GetGamepadAxis SDL_GameControllerGetAxis
#define gdevice cdevice
#define gbutton cbutton
#endif

static SDL_Renderer *renderer;

/* A texture of one colour that is named after a file. */
static SDL_Texture *art(const char *name, Uint32 color) {
#ifdef SDL3
    SDL_Surface *surface = SDL_CreateSurface(1, 1, SDL_PIXELFORMAT_ARGB8888);
#else
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 1, 1, 32, SDL_PIXELFORMAT_ARGB8888);
#endif
    *(Uint32 *)surface->pixels = color;
    SDL_SaveBMP(surface, name);
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, SDL_LoadBMP(name));
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    return texture;
}

static void put(SDL_Texture *texture, int x, int y, int width) {
    SDL_RenderTexture(renderer, texture, NULL, &(SDL_FRect){(float)x, (float)y, (float)width, 8});
}

int main(int count, char **arguments) {
    const int title_ticks = count > 2 ? atoi(arguments[1]) : 0, x = count > 2 ? atoi(arguments[2]) : 0;
    renderer = open_window("menu", 64, 32);
    SDL_InitSubSystem(SDL_INIT_GAMEPAD);
    SDL_Texture *title = art("title.bmp", 0xff0000ff), *start = art("start.bmp", 0xff00ff00);
    SDL_Texture *battle = art("battle.bmp", 0xffff0000), *cover = art("cover.bmp", 0xff808080);
    SDL_Texture *covered = art("covered.bmp", 0xffffffff), *faded = art("faded.bmp", 0xffffffff);
    SDL_SetTextureAlphaMod(faded, 0);

    /* The button is drawn once, into a target. */
    SDL_Texture *panel = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, 16, 8);
    SDL_SetRenderTarget(renderer, panel);
    put(start, 0, 0, 16);
    SDL_SetRenderTarget(renderer, NULL);

    SDL_Gamepad *pad = NULL;
    for (int tick = 0, battle_ticks = -1;; tick++) {
        const bool has_button = tick >= title_ticks && battle_ticks < 0;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool starts = event.type == SDL_EVENT_KEY_DOWN && key_of(&event) == SDL_SCANCODE_RETURN;
            if (event.type == SDL_EVENT_MOUSE_BUTTON_DOWN) {
                /* All but the button's last four columns are covered. */
                const int column = (int)event.button.x - x, row = (int)event.button.y - 12;
                starts = column >= 12 && column < 16 && row >= 0 && row < 8;
            } else if (event.type == SDL_EVENT_GAMEPAD_ADDED) {
                pad = SDL_OpenGamepad(event.gdevice.which);
            } else if (event.type == SDL_EVENT_GAMEPAD_BUTTON_DOWN) {
                starts = event.gbutton.button == SDL_GAMEPAD_BUTTON_START &&
                         SDL_GetGamepadAxis(pad, SDL_GAMEPAD_AXIS_LEFTX) == -32768 &&
                         SDL_GetGamepadAxis(pad, SDL_GAMEPAD_AXIS_RIGHT_TRIGGER) == 32767;
            }
            battle_ticks = starts && has_button ? 0 : battle_ticks;
        }
        if (battle_ticks <= 0) {
            SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
            SDL_RenderClear(renderer);
        }
        if (battle_ticks >= 0) {
            /* The battle is drawn once, and a bar then grows for 50 ticks. */
            put(battle_ticks == 0 ? battle : cover, 0, battle_ticks == 0 ? 0 : 24, battle_ticks == 0 ? 8 : SDL_min(battle_ticks, 50));
            battle_ticks++;
        } else if (has_button) {
            put(panel, x, 12, 16);
            put(covered, x, 12, 4);
            put(cover, x, 12, 12);
            put(faded, 0, 0, 64);
        } else {
            put(title, 0, 0, 64);
        }
        SDL_RenderPresent(renderer);
    }
}
