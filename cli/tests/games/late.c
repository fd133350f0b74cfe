/* A program that fetches SDL2's functions with dlsym, as bindings for Python and C# do. */

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

typedef intptr_t (*Function)(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

static intptr_t call(const char *name, intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e) {
    Function function = NULL;
    *(void **)&function = dlsym(dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_LOCAL), name);
    return function(a, b, c, d, e, 0);
}

int main(void) {
    const intptr_t window = call("SDL_CreateWindow", (intptr_t) "late", 0, 0, 8, 8);
    const intptr_t renderer = call("SDL_CreateRenderer", window, -1, 0, 0, 0);
    for (;;) {
        call("SDL_SetRenderDrawColor", renderer, call("SDL_GetTicks", 0, 0, 0, 0, 0), 0, 0, 255);
        call("SDL_RenderClear", renderer, 0, 0, 0, 0);
        call("SDL_RenderPresent", renderer, 0, 0, 0, 0);
    }
}
