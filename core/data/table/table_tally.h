#pragma once

#include "core/data/table/row_keys.h"

namespace lrlab {

/// Such as `id`, `PassengerId`, or the unnamed index that pandas and R write first.
bool isNamedAsId(const Table& table, std::size_t column);
/// Such as `year` or `created_at`, and not `reaction_time`.
bool isNamedAsTime(const std::string& name);

/// What one pass over a table finds.
class TableTally {
public:
    /// A column with more is left out, unless `categories` names it.
    static constexpr std::size_t usualCategories = 1000;
    static constexpr std::size_t mostCategories = 10'000;

    /// Some rows that are not data, and the line of the first.
    struct Skipped {
        std::int64_t rows = 0;
        std::size_t firstLine = 0;

        void add(const CsvRow& row) { firstLine = rows++ == 0 ? row.line : firstLine; }
    };

    /// Reads the file through.
    TableTally(const Spec& data, const TableFile& file);

    /// `number`, `category` or `date`, for a column that is not the target.
    std::string typeOf(std::size_t column) const;
    /// Why the column is of no use as an input, in words that follow its name; else empty.
    std::string reasonToLeaveOut(std::size_t column);
    /// The columns that the model is to see.
    std::vector<std::size_t> inputs();

    /// For each column, whether the list of that name in the spec has it.
    std::vector<bool> ignored;
    std::vector<bool> categories;
    std::vector<bool> numbers;

    std::vector<ColumnTally> columns;
    RowKeys keys;
    std::int64_t rows = 0;
    Skipped unlabelled;
    Skipped totals;

private:
    bool targetIsNumeric() const;
    void add(const CsvRow& row);

    const TableFile& file_;
    bool readsDates_;
    bool usesCounters_ = false;
    RowKeys::Numbered numbersInRow_;
};

} // namespace lrlab
