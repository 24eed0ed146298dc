#pragma once

#include <chrono>

namespace lrlab {

/// Ends a child and all that it has started, when this is destroyed or when our process ends in any way, even
/// by SIGKILL. A small process of its own waits for that, sends SIGTERM, and two seconds later SIGKILL.
class ProcessGuard {
public:
    /// Throws a system_error when that process cannot be started.
    ProcessGuard();
    ~ProcessGuard();
    ProcessGuard(const ProcessGuard&) = delete;
    ProcessGuard& operator=(const ProcessGuard&) = delete;

    /// For the child to call between fork and exec. Unless it `leadsGroup`, only the child itself is
    /// signalled.
    void enrolThisProcess(bool leadsGroup) const;
    /// Once this is destroyed, the child gets that long to exit by itself.
    void allow(std::chrono::milliseconds time) const;

private:
    void say(long number) const;

    int line_ = -1;
};

} // namespace lrlab
