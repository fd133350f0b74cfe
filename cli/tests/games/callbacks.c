/* An SDL3 game of main callbacks, which draws only after an event. It turns red at a key. */

#define SDL_MAIN_USE_CALLBACKS 1
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>

static SDL_Window *window;
static SDL_Renderer *renderer;

SDL_AppResult SDL_AppInit(void **state, int count, char **arguments) {
    (void)state, (void)count, (void)arguments;
    SDL_SetHint(SDL_HINT_MAIN_CALLBACK_RATE, "waitevent");
    return SDL_CreateWindowAndRenderer("", 8, 8, 0, &window, &renderer) ? SDL_APP_CONTINUE : SDL_APP_FAILURE;
}

SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event) {
    (void)state;
    if (event->type == SDL_EVENT_KEY_DOWN) {
        SDL_SetRenderDrawColorFloat(renderer, 1.2f, 0, 0, 1);
    }
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppIterate(void *state) {
    (void)state;
    SDL_RenderClear(renderer);
    SDL_RenderPresent(renderer);
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *state, SDL_AppResult result) { (void)state, (void)result; }
