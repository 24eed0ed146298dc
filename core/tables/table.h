#pragma once

#include "core/tables/table_layout.h"

namespace lrlab {

struct CellNumber;

/// A table as people save it: with commas, semicolons or tabs, either decimal mark, title rows, and a header
/// or none. It keeps no rows, so the caller decides what memory a large file takes. Every failure is an
/// InputError that names the line.
class Table {
public:
    /// A table of numbers. `text` is UTF-8, as `decodeText` gives it, and must outlive the table.
    explicit Table(std::string_view text);
    /// A table of records, any of whose columns may be text. It is read from its start several times.
    Table(OpenText text, const TableChoices& choices);

    const TableLayout& layout() const { return layout_; }
    /// One for each column; empty where the header has none, or there is no header.
    const Strings& names() const { return layout_.names; }
    /// For messages: the column's name, or else `column 2`.
    std::string label(std::size_t column) const;
    /// Whether the column has mostly numbers in the first rows, gaps aside.
    bool isNumeric(std::size_t column) const { return layout_.numeric[column]; }
    /// Says which title rows were left out; empty when there are none.
    const std::string& titleNotice() const { return layout_.titleNotice; }

    /// Hands over each row that is not blank, with a cell for every column.
    void forEachRow(const std::function<void(const CsvRow&)>& take) const;
    /// The same, until `take` returns false.
    void readRows(const std::function<bool(const CsvRow&)>& take) const;

    /// Empty for a gap. `1,234` is read as the table's other numbers show, and refused when they do not.
    std::optional<double> number(const CsvRow& row, std::size_t column) const;
    /// As `number`, but empty for a word too.
    std::optional<double> numberIfAny(const CsvRow& row, std::size_t column) const;
    /// Both readings of a cell. Among records it may be a percentage or a sum of money.
    CellNumber readingsOf(std::string_view cell) const;
    /// For a column that counts, such as steps: there `1.000` among plain digits is a thousand.
    std::optional<double> count(const CsvRow& row, std::size_t column) const;
    /// Spaces at its ends are kept, unless the header is padded too.
    std::string_view text(const CsvRow& row, std::size_t column) const;
    /// Among the numbers read so far.
    bool hasDecimalCommas() const;

private:
    /// The decimal marks of those numbers that can be read in one way only.
    struct Marks {
        bool point = false;
        bool comma = false;
        /// Some number has no mark at all.
        bool none = false;
        /// The first line at which they settled how to read a number.
        std::size_t reliedOnAt = 0;

        void add(const CellNumber& number);
    };

    void lookForMarks(std::size_t rows) const;
    std::optional<double> require(const CsvRow& row, std::size_t column, bool counts) const;
    std::optional<double> read(const CsvRow& row, std::size_t column, bool counts) const;
    /// Chooses between the two readings of a number such as `1,234`.
    double settle(const CsvRow& row, std::size_t column, const CellNumber& number, bool counts) const;

    OpenText text_;
    TableLayout layout_;
    TableChoices choices_;
    /// Of each column, as far as it has been read or looked through.
    mutable std::vector<Marks> marks_;
    mutable Marks allMarks_;
    mutable std::size_t rowsLookedAt_ = 0;
};

} // namespace lrlab
