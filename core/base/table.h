#pragma once

#include "core/base/csv.h"

#include <optional>

namespace lrlab {

/// A table as people save it: with commas, semicolons or tabs, either decimal mark, title rows, and a header
/// or none. It keeps no rows, so the caller decides what memory a large file takes. Every failure is an
/// InputError that names the line.
class Table {
public:
    /// `text` is UTF-8, as `decodeSavedText` gives it, and must outlive the table.
    explicit Table(std::string_view text);

    /// One for each column; empty where the header has none, or there is no header.
    const Strings& names() const { return names_; }
    /// For messages: the column's name, or else `column 2`.
    std::string label(std::size_t column) const;
    /// Whether the column has mostly numbers in the first rows, gaps aside.
    bool isNumeric(std::size_t column) const { return numeric_[column]; }
    /// Says which title rows were left out; empty when there are none.
    const std::string& titleNotice() const { return titleNotice_; }

    /// Hands over each row that is not blank, with a cell for every column.
    void forEachRow(const std::function<void(const CsvRow&)>& take) const;

    /// Empty for a gap. `1,234` is read as the table's other numbers show, and refused when they do not.
    std::optional<double> number(const CsvRow& row, std::size_t column) const;
    /// For a column that counts, such as steps: there `1.000` among plain digits is a thousand.
    std::optional<double> count(const CsvRow& row, std::size_t column) const;
    /// Spaces at its ends are kept, unless the header is padded too.
    std::string_view text(const CsvRow& row, std::size_t column) const;

private:
    /// The decimal marks of those numbers that can be read in one way only.
    struct Marks {
        bool point = false;
        bool comma = false;
        /// Some number has no mark at all.
        bool none = false;
    };

    void findHeader(const std::vector<CsvRow>& rows);
    void nameColumns(const Strings& header);
    /// For each column, and last for the whole table.
    const std::vector<Marks>& marks() const;
    std::optional<double> read(const CsvRow& row, std::size_t column, bool counts) const;

    std::string_view text_;
    char separator_ = ',';
    Strings names_;
    std::vector<bool> numeric_;
    bool padded_ = false;
    std::size_t firstLine_ = 1;
    std::string titleNotice_;
    /// It takes a pass over the file, which few files need.
    mutable std::vector<Marks> marks_;
};

} // namespace lrlab
