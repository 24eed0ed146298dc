#include "core/base/long_work.h"

#include "core/base/input_error.h"

#include <utility>

namespace lrlab {
namespace {

thread_local WorkDisplay* currentDisplay = nullptr;
/// A display may serve other events while it shows, and their work is not to be shown inside this.
thread_local bool isShowing = false;

} // namespace

WorkDisplay::WorkDisplay() : outer_(std::exchange(currentDisplay, this)) {}

WorkDisplay::~WorkDisplay() { currentDisplay = outer_; }

LongWork::~LongWork() {
    if (shownOn_) {
        shownOn_->hide();
        isShowing = false;
    }
}

void LongWork::reach(std::int64_t done, std::int64_t total) {
    if (!currentDisplay || (isShowing && !shownOn_) || Clock::now() < due_) {
        return;
    }
    shownOn_ = currentDisplay;
    isShowing = true;
    if (!shownOn_->show(activity_, static_cast<double>(done) / static_cast<double>(total))) {
        throw InputError("", std::string(activity_) + " was stopped");
    }
    due_ = Clock::now() + std::chrono::milliseconds(50);
}

} // namespace lrlab
