#pragma once

#include "core/data/inspection.h"

#include <unordered_map>

namespace lrlab {

/// The different values of a column, numbered as they first come.
class Categories {
public:
    /// With `merges`, those of one `plainSpelling` are one value, which goes by its commonest spelling.
    explicit Categories(bool merges) : merges_(merges) {}
    Categories() = default;

    /// Counts a row, and gives its value's number.
    std::size_t add(std::string name);

    std::size_t size() const { return found_.size(); }
    const std::vector<ClassReport>& found() const { return found_; }
    /// Each one's place when sorted: numbers by size, then words.
    std::vector<std::size_t> ranks() const;
    std::vector<ClassReport> sorted() const;
    /// The first two spellings that were merged, in quotes; empty when none were.
    const std::string& firstMerge() const { return firstMerge_; }

private:
    struct Spelling {
        std::size_t number = 0;
        std::int64_t rows = 0;
    };

    bool merges_ = false;
    std::unordered_map<std::string, Spelling> spellings_;
    std::unordered_map<std::string, std::size_t> plainNumbers_;
    std::vector<ClassReport> found_;
    /// The rows of each one's commonest spelling.
    std::vector<std::int64_t> commonest_;
    std::string firstMerge_;
};

} // namespace lrlab
