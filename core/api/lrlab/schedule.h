#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// The interface of the installed library, `lrlab::core`. It needs C++17, and neither Qt nor Torch.
namespace lrlab {

/// The values that a project gives each of its groups at each step: those of `lrlab-cli schedule`. Copies are
/// cheap.
class __attribute__((visibility("default"))) Schedule {
public:
    /// These throw a std::runtime_error that names the field at fault. Neither runs a project's script.
    static Schedule fromFile(const std::filesystem::path& project);
    static Schedule fromText(const std::string& project);

    std::int64_t steps() const;
    std::vector<std::string> groups() const;

    /// A frozen group's rate is 0, and past the last step every value holds. A step below 0 or a group that
    /// does not exist is a std::out_of_range.
    double lr(std::int64_t step, std::size_t group = 0) const;
    /// These are empty when the group's optimizer has no such setting at that step.
    std::optional<double> momentum(std::int64_t step, std::size_t group = 0) const;
    std::optional<double> beta2(std::int64_t step, std::size_t group = 0) const;
    std::optional<double> weightDecay(std::int64_t step, std::size_t group = 0) const;

private:
    struct Values;
    explicit Schedule(std::shared_ptr<const Values> values);

    std::shared_ptr<const Values> values_;
};

} // namespace lrlab
