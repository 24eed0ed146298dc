#pragma once

#include "core/tables/table_layout.h"

#include <span>

// A table's first rows, from which its layout is worked out.
namespace lrlab::sampling {

using Sample = std::vector<CsvRow>;

inline constexpr std::size_t sampleRows = 200;
inline constexpr std::int64_t mostColumns = 50'000;

/// Throws an InputError when there are none.
Sample firstRows(const OpenText& text, char separator);
/// Up to the first fault, which under a wrong separator may come early.
Sample soundRows(const OpenText& text, char separator);

bool isNumber(const std::string& cell);
bool isWord(const std::string& cell);
bool hasNumber(const CsvRow& row);
/// The cells up to the last that is not blank.
std::size_t filledWidth(const CsvRow& row);

/// Whether each column has at least as many numbers as words, in those rows that have a number.
std::vector<bool> numericColumns(std::span<const CsvRow> rows);

struct Width {
    std::size_t cells = 0;
    std::size_t rows = 0;
};

/// The number of cells that most rows have, leaving aside rows of fewer than `fewest`.
Width usualWidth(std::span<const CsvRow> rows, std::size_t fewest = 2);

/// Says that the rows above `top` are left out; empty when there are none.
std::string titleNotice(const Sample& rows, Sample::const_iterator top);

} // namespace lrlab::sampling
