#pragma once

namespace lrlab {

/// Ends a child and all that it has started, when this is destroyed or when our process ends in any way, even
/// by SIGKILL. A small process of its own waits for that.
class ProcessGuard {
public:
    /// Throws a system_error when that process cannot be started.
    ProcessGuard();
    ~ProcessGuard();
    ProcessGuard(const ProcessGuard&) = delete;
    ProcessGuard& operator=(const ProcessGuard&) = delete;

    /// For the child to call between fork and exec. It gets a session of its own, and so no terminal.
    void enrolThisProcess() const;

private:
    int line_ = -1;
};

} // namespace lrlab
