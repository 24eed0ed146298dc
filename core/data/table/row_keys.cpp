#include "core/data/table/row_keys.h"

#include "core/data/table/row_split.h"
#include "core/tables/spelling.h"

#include <bit>

namespace lrlab {

std::uint64_t hashOf(const CsvRow& row) {
    std::uint64_t sum = 0;
    for (const std::string& cell : row.cells) {
        sum = extendedKey(sum, std::hash<std::string>()(cell));
    }
    return sum;
}

std::uint64_t RowKeys::keyOfWord(const std::string& cell) {
    constexpr std::size_t mostKnown = 100'000;
    if (const auto known = words_.find(cell); known != words_.end()) {
        return known->second;
    }
    const std::string_view word = isMissing(cell, false) ? "" : unpadded(cell);
    const std::uint64_t key = std::hash<std::string_view>()(mergesSpellings_ ? plainSpelling(word) : word);
    if (words_.size() < mostKnown) {
        words_.emplace(cell, key);
    }
    return key;
}

std::uint64_t RowKeys::keyOf(const CsvRow& row, const Numbered& numbers) {
    std::uint64_t sum = 0;
    for (const std::size_t column : inputs_) {
        // Adding 0 turns -0 into 0.
        const std::optional<double>& number = numbers[column];
        sum = extendedKey(sum, number ? std::bit_cast<std::uint64_t>(*number + 0.0)
                                      : keyOfWord(row.cells[column]));
    }
    return sum;
}

void RowKeys::add(const CsvRow& row, const Numbered& numbers) { keys_.push_back(keyOf(row, numbers)); }

std::vector<std::uint64_t> RowKeys::finish(const std::vector<std::size_t>& inputs,
                                           const std::vector<ColumnTally>& tallies) && {
    const std::int64_t unkeyed =
        inputs == inputs_ ? std::min(firstRows, std::ssize(keys_)) : std::ssize(keys_);
    inputs_ = inputs;
    Numbered numbers(tallies.size());
    auto key = keys_.begin();
    file_.readExamples(unkeyed, [&](const CsvRow& row) {
        for (const std::size_t column : inputs_) {
            numbers[column] = tallies[column].numberIn(file_, row);
        }
        *key++ = keyOf(row, numbers);
    });
    return std::move(keys_);
}

} // namespace lrlab
