// A table of rates: lrlab's own, a run's metrics, a download from TensorBoard or W&B, or a bare column.
#include "core/import/epoch_stairs.h"
#include "core/import/import_format.h"
#include "core/import/other_tables.h"
#include "core/import/rate_columns.h"
#include "core/import/series.h"
#include "core/tables/cell_number.h"

#include <cmath>

namespace lrlab::importing {
namespace rate_table_format {

bool recognises(const Source& source) { return !source.document; }

std::string lineName(std::size_t line) { return cat("line ", line); }

class Reader {
public:
    Reader(const Table& table, const ImportOptions& options, Strings& notices)
        : table_(table), columns_(findRateColumns(table, options.column, notices)), notices_(notices) {
        series_.gapsMeanAbsent = columns_.isOwn;
        series_.placeName = lineName;
        if (columns_.inEpochs) {
            countInEpochs(options);
        }
    }

    Series run(const std::filesystem::path& file) {
        table_.forEachRow([this](const CsvRow& row) { addRow(row); });
        for (const GroupSeries& group : series_.groups) {
            if (group.channels[Channel::Lr].empty()) {
                throw InputError("", cat("group ", quote(group.name), " has no rate in any row"));
            }
        }
        if (series_.groups.empty()) {
            throw InputError(
                "", cat("no row has a value for ", quote(table_.label(columns_.values.front().index))));
        }
        checkGroupsMatch();
        const std::string rate = table_.label(columns_.values.front().index);
        if (columns_.isGuessed) {
            requireRatelike(series_.groups.front().channels[Channel::Lr], file, rate);
        }
        if (holdForEpochs(series_, logRows_, rate.starts_with("lr-"))) {
            notices_.emplace_back("the rate is logged once an epoch, so each value holds for its epoch");
            gaps_ = 0;
        }
        noteLayout();
        return std::move(series_);
    }

private:
    /// Whole epochs are stairs; fractions of one are places in the run.
    void countInEpochs(const ImportOptions& options) {
        if (!options.stepsPerEpoch) {
            throw ImportQuestion(ImportQuestion::Need::StepsPerEpoch, "",
                                 "the table counts in epochs, and does not say how many steps an epoch has");
        }
        bool whole = true;
        table_.forEachRow([&](const CsvRow& row) {
            whole &= std::fmod(table_.number(row, *columns_.step).value_or(0), 1) == 0;
        });
        (whole ? series_.stair : stepsInEpoch_) = *options.stepsPerEpoch;
        notices_.emplace_back(whole ? "each row's values hold for the whole of its epoch"
                                    : "each row's epoch is rounded to the nearest step");
    }

    GroupSeries& groupNamed(std::string_view name, const CsvRow& row) {
        if (const auto known = indices_.find(name); known != indices_.end()) {
            return series_.groups[known->second];
        }
        if (trim(name).empty() || indices_.size() == limits::groups) {
            throw InputError(lineName(row.line),
                             trim(name).empty() ? "the group has no name"
                                                : cat("expected at most ", counted(limits::groups, "group")));
        }
        indices_.emplace(name, indices_.size());
        return series_.groups.emplace_back(GroupSeries{std::string(name), {}});
    }

    Step stepOf(const CsvRow& row) const {
        const std::optional<double> number =
            stepsInEpoch_ > 0 ? table_.number(row, *columns_.step) : table_.count(row, *columns_.step);
        try {
            if (!number) {
                throw InputError("", cat("the row has a value but no ", quote(table_.label(*columns_.step))));
            }
            return checkedStep(stepsInEpoch_ > 0 ? std::round(*number * static_cast<double>(stepsInEpoch_))
                                                 : *number);
        } catch (const InputError& error) {
            throw InputError(lineName(row.line), error.problem());
        }
    }

    void addRow(const CsvRow& row) {
        std::optional<Step> step;
        for (const ValueColumn& column : columns_.values) {
            const std::optional<double> value = table_.number(row, column.index);
            if (!value) {
                if (column.channel == Channel::Lr && gaps_++ == 0) {
                    firstGap_ = row.line;
                }
                continue;
            }
            if (const Bounds bounds = channelBounds(column.channel); !bounds.holds(*value)) {
                throw InputError(lineName(row.line), cat("expected a number", bounds.words(), " for ",
                                                         quote(table_.label(column.index)), ", got ",
                                                         quote(row.cells[column.index])));
            }
            GroupSeries& group = groupNamed(
                columns_.group ? unguardedText(table_.text(row, *columns_.group)) : column.group, row);
            CurveSamples& samples = group.channels[column.channel];
            if (!step) {
                step = columns_.step    ? stepOf(row)
                       : columns_.group ? std::ssize(group.channels[Channel::Lr])
                                        : rows_;
            }
            samples.push_back({*step, *value, row.line});
        }
        if (columns_.step && !columns_.inEpochs && !columns_.isOwn) {
            noteRow(row, step.has_value());
        }
        if (rows_++ > 0 && row.line > lastLine_ + 1 && firstBlank_ == 0) {
            firstBlank_ = lastLine_ + 1;
        }
        lastLine_ = row.line;
    }

    void noteRow(const CsvRow& row, bool hasRate) {
        const std::optional<double> step =
            table_.readingsOf(row.cells[*columns_.step]) ? table_.count(row, *columns_.step) : std::nullopt;
        if (step && *step >= 0 && *step < limits::scheduleSteps) {
            logRows_.push_back({std::llround(*step),
                                columns_.epoch ? table_.numberIfAny(row, *columns_.epoch) : std::nullopt,
                                hasRate});
        }
    }

    /// lrlab writes every group at every step, so a shorter one is misspelt or the file is cut off.
    void checkGroupsMatch() const {
        const auto rates = [](const GroupSeries& group) { return std::ssize(group.channels[Channel::Lr]); };
        const auto [fewest, most] = std::ranges::minmax_element(series_.groups, {}, rates);
        if (columns_.isOwn && columns_.group && rates(*fewest) < rates(*most)) {
            throw InputError(lineName(fewest->channels[Channel::Lr].back().place),
                             cat("group ", quote(fewest->name), " ends here with ",
                                 counted(rates(*fewest), "rate"), ", and group ", quote(most->name), " has ",
                                 grouped(rates(*most)), "; is a name misspelt or a row missing?"));
        }
    }

    void noteLayout() {
        if (gaps_ > 0) {
            notices_.push_back(
                cat("the rate is missing in ", counted(gaps_, "cell"), ", first at ", lineName(firstGap_)));
        }
        if (!columns_.step) {
            notices_.push_back(
                "there is no step column, so each row is one step" +
                (firstBlank_ > 0 ? cat("; blank rows, as at ", lineName(firstBlank_), ", are not") : ""));
        } else if (foldedName(table_.label(*columns_.step)) == "step" &&
                   std::ranges::any_of(table_.names(),
                                       [](const std::string& name) { return name.ends_with("__MIN"); })) {
            notices_.emplace_back("W&B's Step counts calls to log unless the run sets it; if those are not "
                                  "updates, download the chart by its global step");
        }
    }

    const Table& table_;
    RateColumns columns_;
    Strings& notices_;
    Series series_;
    std::vector<LogRow> logRows_;
    std::map<std::string, std::size_t, std::less<>> indices_;
    /// 0 unless the step column has fractions of epochs.
    Step stepsInEpoch_ = 0;
    Step rows_ = 0;
    Step gaps_ = 0;
    std::size_t firstGap_ = 0;
    std::size_t firstBlank_ = 0;
    std::size_t lastLine_ = 0;
};

Imported read(const Source& source, const ImportOptions& options) {
    Imported imported{.source = "a table of rates"};
    const Table table(source.text);
    if (!table.titleNotice().empty()) {
        imported.notices.push_back(table.titleNotice());
    }
    refuseSearchResults(table);
    setFromSeries(imported, Reader(table, options, imported.notices).run(source.file), options);
    return imported;
}

} // namespace rate_table_format

extern const Format rateTable{rate_table_format::recognises, rate_table_format::read, "csv"};

} // namespace lrlab::importing
