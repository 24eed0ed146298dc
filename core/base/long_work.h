#pragma once

#include <chrono>
#include <string>

namespace lrlab {

/// Shows the long work of the thread that made it, for as long as it lives.
class WorkDisplay {
public:
    WorkDisplay();
    virtual ~WorkDisplay();
    WorkDisplay(const WorkDisplay&) = delete;
    WorkDisplay& operator=(const WorkDisplay&) = delete;

    /// False when the user wants the work stopped.
    virtual bool show(const std::string& activity, double share) = 0;
    virtual void hide() = 0;

private:
    WorkDisplay* outer_;
};

/// A loop that is brief for most input and can take minutes, deep inside a function that has no other reason
/// to know of its caller. Once it has taken a while, the thread's display shows it.
class LongWork {
public:
    /// Such as `checking the curve`.
    explicit LongWork(const char* activity) : activity_(activity) {}
    ~LongWork();
    LongWork(const LongWork&) = delete;
    LongWork& operator=(const LongWork&) = delete;

    /// Throws an InputError when the user has stopped it.
    void reach(std::int64_t done, std::int64_t total);

private:
    using Clock = std::chrono::steady_clock;

    const char* activity_;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(500);
    WorkDisplay* shownOn_ = nullptr;
};

} // namespace lrlab
