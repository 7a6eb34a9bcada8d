#include <SDL.h>
#include <SDL2_gfxPrimitives.h>

#include <memory>
#include <numbers>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "client/display/presenter.h"
#include "client/display/window_colors.h"

namespace conescope {
namespace {

class Window {
 public:
  Window(const PreparedStudy& study, const WindowOptions& options)
      : colors_(study), diameter_(options.patch_pixels) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
    window_ = SDL_CreateWindow(colors_.preview() ? "Conescope (preview)" : "Conescope",
                               SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               std::max(960, 4 * diameter_), std::max(720, 4 * diameter_),
                               options.fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    if (window_ != nullptr) renderer_ = SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC);
    if (options.fullscreen) SDL_ShowCursor(SDL_DISABLE);
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() { SDL_Quit(); }

  // Without a screen, SDL would draw where no one can see.
  bool opened() const {
    return renderer_ != nullptr && std::string(SDL_GetCurrentVideoDriver()) != "offscreen";
  }

  v1::DriverReply Do(const v1::DriverCommand& command) {
    v1::DriverReply reply;
    const bool stimulus = command.command() == "stimulus";
    const bool any_key = command.command() == "message" && command.duration_ms() == 0;
    Draw(command, stimulus);
    // A key pressed before the onset is no answer.
    Listen(absl::Now(), [](SDL_Keycode) { return false; }, command, stimulus, reply);
    const absl::Time onset = absl::Now();
    const auto after = [&](int ms) {
      return ms == 0 && (stimulus || any_key) ? absl::InfiniteFuture()
                                              : onset + absl::Milliseconds(ms);
    };
    const auto on_key = [&](SDL_Keycode key) {
      const int position = key >= SDLK_KP_1 ? key - SDLK_KP_1 + 1 : key - SDLK_0;
      if (!stimulus || position < 1 || position > 3) return any_key;
      reply.set_position(position);
      reply.set_response_time_ms(absl::ToDoubleMilliseconds(absl::Now() - onset));
      return true;
    };
    const absl::Time end = after(stimulus ? command.timeout_ms() : command.duration_ms());
    const bool done = reply.quit() || Listen(std::min(end, after(command.duration_ms())), on_key,
                                             command, stimulus, reply);
    if (!stimulus) return reply;
    Draw(command, false);
    if (!done) Listen(end, on_key, command, false, reply);
    if (colors_.preview()) {
      (*reply.mutable_metadata())["preview"] = "true";
    } else {
      for (const v1::Light& patch : command.patches())
        *reply.add_shown() = WindowColors::Shown(patch);
    }
    return reply;
  }

 private:
  // Returns whether `on_key` or a wish to quit ended it before `end`.
  bool Listen(absl::Time end, const std::function<bool(SDL_Keycode)>& on_key,
              const v1::DriverCommand& command, bool patches, v1::DriverReply& reply) {
    while (true) {
      for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const bool key = event.type == SDL_KEYDOWN && event.key.repeat == 0;
        if (event.type == SDL_QUIT || (key && event.key.keysym.sym == SDLK_ESCAPE))
          reply.set_quit(true);
        // By place, since on some layouts the top row's digits need the shift key.
        const SDL_Scancode place = event.key.keysym.scancode;
        if (reply.quit() || (key && on_key(place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_3
                                               ? '1' + (place - SDL_SCANCODE_1)
                                               : event.key.keysym.sym)))
          return true;
        if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED)
          Draw(command, patches);
      }
      if (absl::Now() >= end) return false;
      SDL_Delay(1);
    }
  }

  void Text(const std::string& text, int x, int y) {
    constexpr int kScale = 2;
    constexpr int kGlyph = 8;
    SDL_RenderSetScale(renderer_, kScale, kScale);
    for (const std::string& line : std::vector<std::string>(absl::StrSplit(text, '\n'))) {
      stringRGBA(renderer_, x / kScale - kGlyph * line.size() / 2, (y - kGlyph) / kScale,
                 line.c_str(), 0, 0, 0, 255);
      y += 2 * kGlyph * kScale;
    }
    SDL_RenderSetScale(renderer_, 1, 1);
  }

  void Draw(const v1::DriverCommand& command, bool patches) {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer_, &width, &height);
    const Eigen::Array3i background = colors_.Pixel(command.background());
    SDL_SetRenderDrawColor(renderer_, background[0], background[1], background[2], 255);
    SDL_RenderClear(renderer_);
    const int x = width / 2;
    const int y = height / 2;
    // A triangle, so that all three are as far from the fixation: left, top and right.
    for (int i = 0; i < command.patches_size(); ++i) {
      const double angle = std::numbers::pi * (7 - 4 * i) / 6;
      const auto at = [&](double radius) {
        return std::pair<int, int>(x + radius * std::cos(angle), y - radius * std::sin(angle));
      };
      const Eigen::Array3i pixel = colors_.Pixel(command.patches(i));
      const auto [patch_x, patch_y] = at(0.75 * diameter_);
      if (patches)
        filledCircleRGBA(renderer_, patch_x, patch_y, diameter_ / 2, pixel[0], pixel[1], pixel[2],
                         255);
      const auto [label_x, label_y] = at(1.25 * diameter_ + 40);
      Text(std::to_string(i + 1), label_x, label_y);
    }
    if (command.command() == "fixation" || command.command() == "stimulus") Text("+", x, y);
    if (command.command() == "feedback") Text(command.correct() ? "Right" : "Wrong", x, y);
    if (command.command() == "message") Text(command.text(), x, y - 32);
    if (colors_.preview()) Text("PREVIEW: not the real lights. Do not use for data.", x, 28);
    boxRGBA(renderer_, 0, height - 4,
            width * command.trials_completed() / std::max(command.trial_count(), 1), height, 0, 0,
            0, 255);
    SDL_RenderPresent(renderer_);
  }

  WindowColors colors_;
  int diameter_;
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
};

}  // namespace

absl::StatusOr<Presenter> WindowPresenter(const PreparedStudy& study,
                                          const WindowOptions& options) {
  const auto window = std::make_shared<Window>(study, options);
  if (!window->opened())
    return Invalid("cannot open a window: is there a screen? %s", SDL_GetError());
  return [window](const v1::DriverCommand& command) { return window->Do(command); };
}

}  // namespace conescope
