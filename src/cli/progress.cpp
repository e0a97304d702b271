#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kBarWidth = 24;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::size_t folds, std::size_t workers)
    : folds_(folds),
      workers_(workers),
      is_terminal_(isatty(STDERR_FILENO) == 1),
      next_due_(is_terminal_ ? 0.1 : 2) {}

Progress::~Progress() {
  if (is_terminal_ && has_drawn_) std::fputs("\r\x1b[K", stderr);
}

void Progress::update(const Forecast& forecast, double elapsed) {
  if (elapsed < next_due_) return;
  // A log gets a line every few seconds at first, and every ten minutes in a long run.
  next_due_ = elapsed + (is_terminal_ ? 0.2 : std::clamp(elapsed / 4, 5.0, 600.0));
  has_drawn_ = true;
  const double left = forecast.core_seconds_left();
  const double share = forecast.core_seconds_spent() / std::max(forecast.core_seconds_spent() + left, 1e-9);
  const std::string line = fmt::format("{:3.0f}%  {}/{} folds  {} gone, about {} left", 100 * share,
                                       folds_ - forecast.folds_left(), folds_, format_duration(elapsed),
                                       format_duration(left / static_cast<double>(workers_)));
  if (!is_terminal_) return fmt::print(stderr, "{}\n", line);
  const std::string bar = fmt::format(
      "[{:.<{}}] {}", std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth, line);
  fmt::print(stderr, "\r{}\x1b[K", bar.substr(0, terminal_width() - 1));
}

}  // namespace seqsweep
