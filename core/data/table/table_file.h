#pragma once

#include "core/base/text_decoder.h"
#include "core/data/data_source.h"
#include "core/tables/table.h"

#include <memory>

namespace lrlab {

/// Whether the cell stands for no value. Among words, `None` and `-` are values like any other.
bool isMissing(std::string_view cell, bool amongNumbers);

/// The table that a `csv` spec names, opened as its fields say. It holds one block of the file at a time.
class TableFile {
public:
    TableFile(const Spec& data, Watch watch);
    TableFile(const TableFile&) = delete;
    TableFile& operator=(const TableFile&) = delete;

    const Table& table() const { return table_; }
    /// By which the fields know the columns. No two are the same.
    const Strings& names() const { return names_; }
    std::size_t target() const { return target_; }
    /// For each column, whether that list of the spec names it.
    std::vector<bool> namedIn(const char* field) const;

    /// False for a row that `skip_unlabelled` passes over. Without that, such a row is refused.
    bool hasTarget(const CsvRow& row) const;
    /// Hands over the first `count` rows that have a target.
    void readExamples(std::int64_t count, const std::function<void(const CsvRow&)>& take) const;
    /// In bytes.
    std::size_t size() const { return size_; }
    /// False while no reading has come near the last rows.
    bool nearsEnd() const { return mostRead_ + (std::size_t{2} << 20) >= size_; }

    /// The cell as a category's name, in which `1.0` is `1`.
    std::string category(const CsvRow& row, std::size_t column) const;

    /// How it is saved, once it has been read through.
    Strings format() const;

private:
    NextPiece open();
    std::size_t columnNamed(const std::string& name, const std::string& field) const;
    std::size_t guessTarget() const;

    const Spec& data_;
    Watch watch_;
    /// The reading whose progress is told, when another starts within it.
    std::weak_ptr<TextDecoder> lead_;
    double share_ = 0;
    std::size_t size_ = 0;
    std::size_t mostRead_ = 0;
    std::string encoding_;
    Table table_;
    Strings names_;
    std::size_t target_ = 0;
};

/// The choices of the field `separator`.
Strings separatorChoices();

} // namespace lrlab
