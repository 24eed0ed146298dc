#pragma once

#include "core/data/table/table_column.h"

namespace lrlab {

/// A number for each row, which is equal for rows whose inputs are. Which columns are inputs is known only at
/// the end, so it goes by what the first rows show, and reads the file again only if that proves wrong.
class RowKeys {
public:
    using Numbered = std::vector<std::optional<double>>;

    /// How many rows are tallied before `useColumns`.
    static constexpr std::int64_t firstRows = 2000;

    RowKeys(const TableFile& file, bool mergesSpellings) : file_(file), mergesSpellings_(mergesSpellings) {}

    /// `numbers` has those of the row's cells.
    void add(const CsvRow& row, const Numbered& numbers);
    /// For the rows from here on.
    void useColumns(std::vector<std::size_t> inputs) { inputs_ = std::move(inputs); }
    std::vector<std::uint64_t> finish(const std::vector<std::size_t>& inputs,
                                      const std::vector<ColumnTally>& tallies) &&;

private:
    std::uint64_t keyOf(const CsvRow& row, const Numbered& numbers);
    std::uint64_t keyOfWord(const std::string& cell);

    const TableFile& file_;
    bool mergesSpellings_;
    std::vector<std::size_t> inputs_;
    std::vector<std::uint64_t> keys_;
    /// Of some of the words that have come, since folding one is slow.
    std::unordered_map<std::string, std::uint64_t> words_;
};

/// Of the row as it is written.
std::uint64_t hashOf(const CsvRow& row);

} // namespace lrlab
