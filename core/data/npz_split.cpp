#include "core/data/npz_split.h"

#include "core/data/own_data.h"
#include "core/data/table/row_split.h"

#include <bit>
#include <set>

namespace lrlab {
namespace {

/// Counts the combinations that the inputs' values allow, for as long as they are few.
class KindsOfRow {
public:
    KindsOfRow(std::int64_t rows, std::int64_t width)
        : rows_(rows), values_(width <= widest ? width : 0), ways_(values_.empty() ? HUGE_VAL : 1) {}

    void add(std::int64_t place, float value) {
        if (areFew() && values_[place].insert(value).second) {
            const auto count = static_cast<double>(values_[place].size());
            ways_ = count > 1 ? ways_ / (count - 1) * count : ways_;
        }
    }
    bool areFew() const { return repeatByNature(ways_, rows_); }

private:
    static constexpr std::int64_t widest = 1000;

    std::int64_t rows_;
    std::vector<std::set<float>> values_;
    double ways_;
};

EqualRows equalRowsOf(NpzFile& file, const NpyArray& inputs, bool always, const Watch& watch) {
    std::vector<std::uint64_t> keys(inputs.rows());
    KindsOfRow kinds(inputs.rows(), static_cast<std::int64_t>(inputs.size()) / inputs.rows());
    file.forEachNumber(inputs, stepsOfRow(inputs.rowShape()), watch,
                       [&](std::int64_t row, std::int64_t place, double number) {
                           // Adding 0 turns -0 into 0.
                           const float value = static_cast<float>(number) + 0.0F;
                           keys[row] = extendedKey(keys[row], std::bit_cast<std::uint32_t>(value));
                           kinds.add(place, value);
                       });
    return always || !kinds.areFew() ? EqualRows(keys) : EqualRows();
}

} // namespace

std::vector<bool> splitArray(const Spec& data, NpzFile& file, const NpyArray& inputs, Strings& notices,
                             const Watch& watch) {
    const std::int64_t wanted = heldOutCount(data, inputs.rows());
    const std::string& ofEqual = data.text("equal_rows");
    const EqualRows equal = wanted == 0 || ofEqual == "apart"
                                ? EqualRows()
                                : equalRowsOf(file, inputs, ofEqual == "together", watch);
    return splitKeepingTogether(equal, wanted, notices, std::bind_front(randomSplit, inputs.rows(), wanted));
}

} // namespace lrlab
