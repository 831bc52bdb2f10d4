#include <SDL.h>

#include "drawing.hpp"
#include "fronts.hpp"

namespace {

struct Controls {
  std::string_view chosen = "archer";
  bool paused = false;
  bool quit = false;
};

void tell(const sutra::Result<>& result, std::string_view done) {
  std::cerr << result.diagnostics();
  if (result) std::cout << done << std::endl;
}

void handle(const SDL_Event& event, World& world, Controls& controls) {
  if (event.type == SDL_QUIT) controls.quit = true;
  if (event.type == SDL_MOUSEBUTTONDOWN)
    world.click({static_cast<double>(event.button.x), static_cast<double>(event.button.y)}, controls.chosen);
  if (event.type != SDL_KEYDOWN) return;
  switch (event.key.keysym.sym) {
    case SDLK_1: controls.chosen = "archer"; break;
    case SDLK_2: controls.chosen = "frost"; break;
    case SDLK_3: controls.chosen = "cannon"; break;
    case SDLK_SPACE: controls.paused = !controls.paused; break;
    case SDLK_F5: tell(world.save("save.json"), "wrote save.json"); break;
    case SDLK_F9: tell(world.load("save.json"), "loaded save.json"); break;
    case SDLK_ESCAPE: controls.quit = true; break;
    default: break;
  }
}

}  // namespace

int play_in_window(World& world) {
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(map_width, map_height, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
    std::cerr << "cannot open a window: " << SDL_GetError() << "\n  fix: set DISPLAY, or pass --headless\n";
    return 1;
  }
  SDL_SetWindowTitle(window, "Sutra tower defence");
  SDL_RenderSetLogicalSize(renderer, map_width, map_height);
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);

  world.let_editor_attach();
  Canvas canvas(renderer);
  Controls controls;
  double played = 0;
  double polled = 0;
  while (!controls.quit) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) handle(event, world, controls);
    const double now = static_cast<double>(SDL_GetTicks64()) / 1000;
    if (now - polled > 0.25) {
      world.poll();
      polled = now;
    }
    // Every step has the same length, so a game goes the same way at any frame rate.
    for (played = std::max(played, now - 0.25); played + World::dt <= now; played += World::dt) {
      if (world.may_step() && !controls.paused) world.step();
    }
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    draw(canvas, world, controls.chosen);
    SDL_RenderPresent(renderer);
    SDL_Delay(8);
  }
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return 0;
}
