#include "core/base/input_error.h"
#include "core/data/own_data.h"
#include "core/data/table/table_column.h"
#include "core/data/table/table_data.h"
#include "core/data/table/table_reading.h"

#include <cmath>
#include <utility>

namespace lrlab {
namespace {

/// Holds a missing value's place until every row has been read.
constexpr float pending = std::numeric_limits<float>::quiet_NaN();

[[noreturn]] void refuseChange() { throw InputError("", "the file changed while it was read"); }

/// Turns one column into a row's inputs.
struct Input {
    std::size_t column = 0;
    const ColumnReport* report = nullptr;
    /// Of its first input in the row.
    std::size_t place = 0;
    /// Taken off each number. Standardising would do so too, but only after a float had lost the spread.
    double origin = 0;
    RunningMoments training;
    Categories categories;
    std::vector<std::size_t> ranks;

    bool isCategory() const { return report->categories > 0; }

    /// The number; or for now the category's number, since its rank is not yet known.
    float read(const TableFile& file, const CsvRow& row, bool trains) {
        if (isCategory()) {
            return isMissing(row.cells[column], false) ? pending : readCategory(file, row);
        }
        const std::optional<double> number = file.table().numberIfAny(row, column);
        if (!number || !fitsFloat(*number)) {
            if (!isMissing(row.cells[column], true)) {
                refuseChange();
            }
            return pending;
        }
        if (trains) {
            training.add(*number);
        }
        return static_cast<float>(*number - origin);
    }

    float readCategory(const TableFile& file, const CsvRow& row) {
        const std::size_t number = categories.add(file.category(row, column));
        if (std::cmp_greater_equal(number, report->categories)) {
            refuseChange();
        }
        return static_cast<float>(number);
    }

    void finish(float* row) const {
        float& value = row[place];
        if (isCategory()) {
            const std::size_t rank = std::isnan(value) ? static_cast<std::size_t>(report->categories) - 1
                                                       : ranks[static_cast<std::size_t>(value)];
            value = 0;
            row[place + rank] = 1;
        } else if (std::isnan(value)) {
            value = static_cast<float>((training.count() > 0 ? training.mean() : report->mean) - origin);
        }
    }
};

/// The same for a column of dates, which gives several.
struct DateInput {
    std::size_t column = 0;
    std::size_t place = 0;
    DateReading reading;
    std::vector<RunningMoments> training = std::vector<RunningMoments>(reading.width());

    void read(const CsvRow& row, bool trains, float* values) {
        const std::span own(values + place, training.size());
        if (!reading.write(row.cells[column], own.data())) {
            std::ranges::fill(own, pending);
            return;
        }
        for (std::size_t i = 0; trains && i < own.size(); ++i) {
            training[i].add(own[i]);
        }
    }

    void finish(float* row) const {
        for (std::size_t i = 0; i < training.size(); ++i) {
            row[place + i] =
                std::isnan(row[place + i]) ? static_cast<float>(training[i].mean()) : row[place + i];
        }
    }
};

class Loader {
public:
    Loader(const Spec& data, const Inspection& scanned, const Watch& watch)
        : scanned_(scanned), info_(scanned.info), watch_(watch), file_(data, watch),
          width_(static_cast<std::size_t>(info_.input.front())) {
        if (scanned.columns.size() != file_.names().size() ||
            scanned.target != file_.names()[file_.target()]) {
            refuseChange();
        }
        const Categories none(data.flag("merge_spellings"));
        std::size_t place = 0;
        for (std::size_t i = 0; i < scanned.columns.size(); ++i) {
            const ColumnReport& report = scanned.columns[i];
            if (report.role != "input") {
                continue;
            }
            if (report.type == "date") {
                dates_.push_back({i, place, scanned.table->dates.at(i)});
            } else {
                const bool isRemote = report.deviation > 0 && std::abs(report.mean) > 1000 * report.deviation;
                inputs_.push_back({i, &report, place, isRemote ? report.mean : 0, {}, none});
            }
            place += static_cast<std::size_t>(report.width());
        }
        target_ = {.column = file_.target(), .report = &scanned.columns[file_.target()], .categories = none};
    }

    LoadedData run() && {
        const std::int64_t rows = info_.trainingRows + info_.validationRows;
        requireRoom(static_cast<double>(rows) *
                    (static_cast<double>(width_) * sizeof(float) + 2 * sizeof(double)));
        training_.reserve(info_.trainingRows, width_);
        validation_.reserve(info_.validationRows, width_);
        std::int64_t done = 0;
        file_.readExamples(rows, [&](const CsvRow& row) { add(row, !scanned_.table->held[done++]); });
        if (done != rows) {
            refuseChange();
        }
        std::erase_if(inputs_,
                      [](const Input& input) { return !input.isCategory() && input.report->missing == 0; });
        for (Input& input : inputs_) {
            input.ranks = input.categories.ranks();
        }
        target_.ranks = target_.categories.ranks();
        return {finished(std::move(training_)), finished(std::move(validation_)), {targetUnit()}};
    }

private:
    struct Part {
        std::vector<float> inputs;
        /// Amounts, or the numbers of classes.
        std::vector<double> targets;

        void reserve(std::int64_t rows, std::size_t width) {
            inputs.reserve(static_cast<std::size_t>(rows) * width);
            targets.reserve(static_cast<std::size_t>(rows));
        }
    };

    void add(const CsvRow& row, bool trains) {
        Part& part = trains ? training_ : validation_;
        part.inputs.resize(part.inputs.size() + width_);
        float* values = &part.inputs[part.inputs.size() - width_];
        for (Input& input : inputs_) {
            values[input.place] = input.read(file_, row, trains);
        }
        for (DateInput& date : dates_) {
            date.read(row, trains, values);
        }
        const float target = target_.read(file_, row, trains);
        if (std::isnan(target)) {
            refuseChange();
        }
        part.targets.push_back(target_.isCategory() ? target
                                                    : *file_.table().numberIfAny(row, target_.column));
    }

    double targetUnit() const {
        return scanned_.scalesTarget && target_.training.deviation() > 0 ? target_.training.deviation() : 1;
    }

    Rows finished(Part part) const {
        constexpr std::size_t rowsPerWatch = 4096;
        const double mean = scanned_.scalesTarget ? target_.training.mean() : 0;
        const double deviation = targetUnit();
        Rows rows;
        rows.labels.reserve(target_.isCategory() ? part.targets.size() : 0);
        rows.values.reserve(target_.isCategory() ? 0 : part.targets.size());
        for (std::size_t row = 0; row < part.targets.size(); ++row) {
            if (row % rowsPerWatch == 0) {
                watch_(1);
            }
            for (const Input& input : inputs_) {
                input.finish(&part.inputs[row * width_]);
            }
            for (const DateInput& date : dates_) {
                date.finish(&part.inputs[row * width_]);
            }
            if (const double target = part.targets[row]; target_.isCategory()) {
                rows.labels.push_back(
                    static_cast<std::int64_t>(target_.ranks[static_cast<std::size_t>(target)]));
            } else {
                rows.values.push_back(static_cast<float>((target - mean) / deviation));
            }
        }
        rows.inputs = std::move(part.inputs);
        return rows;
    }

    const Inspection& scanned_;
    const DataInfo& info_;
    const Watch& watch_;
    TableFile file_;
    std::size_t width_;
    std::vector<Input> inputs_;
    std::vector<DateInput> dates_;
    Input target_;
    Part training_;
    Part validation_;
};

} // namespace

LoadedData loadTable(const Spec& data, const Inspection& scanned, const Watch& watch) {
    return Loader(data, scanned, watch).run();
}

} // namespace lrlab
