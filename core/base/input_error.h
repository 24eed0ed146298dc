#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace lrlab {

/// Something the user gave is wrong. `field` is its path, such as `groups[1].lr.peak`, or a line.
class InputError : public std::runtime_error {
public:
    InputError(const std::string& field, const std::string& problem, std::optional<std::size_t> offset = {})
        : std::runtime_error(field.empty() ? problem : field + ": " + problem), field_(field),
          problem_(problem), offset_(offset) {}

    const std::string& field() const { return field_; }
    const std::string& problem() const { return problem_; }
    /// The byte at fault in the field's text, where there is one.
    std::optional<std::size_t> offset() const { return offset_; }

private:
    std::string field_;
    std::string problem_;
    std::optional<std::size_t> offset_;
};

/// The path of `key` inside the object at `path`.
inline std::string childPath(const std::string& path, const std::string& key) {
    return path.empty() || key.empty() ? path + key : path + "." + key;
}

/// The path of an item of the list at `path`.
inline std::string itemPath(const std::string& path, std::size_t index) {
    return path + "[" + std::to_string(index) + "]";
}

/// Runs `work`, whose errors name fields relative to `path`, and gives those errors their full path.
template <class Work> auto under(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(childPath(path, error.field()), error.problem(), error.offset());
    }
}

/// Runs `work` and puts the file's name on its InputErrors.
template <class Work> auto concerning(const std::string& file, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(file, error.what());
    }
}

} // namespace lrlab
