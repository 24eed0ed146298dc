#include "core/data/own_data.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/memory_limit.h"
#include "core/base/text_decoder.h"
#include "core/data/data_file.h"
#include "core/data/edition.h"
#include "core/data/inspection.h"
#include "core/data/table/row_split.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <utility>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

/// Changes when the file does, or any file or folder in the folder or up to `levels` further down.
std::string stampOf(const fs::path& path, int levels) {
    std::error_code unreadable;
    const auto stamp = [&](const fs::path& one) {
        return static_cast<std::uint64_t>(fs::last_write_time(one, unreadable).time_since_epoch().count()) +
               fs::file_size(one, unreadable);
    };
    std::uint64_t sum = stamp(path);
    for (fs::recursive_directory_iterator
             entry(path, fs::directory_options::follow_directory_symlink, unreadable),
         end;
         entry != end; entry.increment(unreadable)) {
        sum += stamp(entry->path());
        if (entry.depth() >= levels) {
            entry.disable_recursion_pending();
        }
    }
    return cat(sum);
}

std::string stampOf(const Spec& data) {
    // One file of these stands for the others in its folder.
    const bool readsSiblings = dataSource(data).takesName != nullptr;
    std::string stamps;
    for (const Field& field : data.kind().fields) {
        if (field.type == FieldType::Path && data.find(field.name)) {
            const fs::path path = data.text(field.name);
            std::error_code unreadable;
            stamps += readsSiblings && fs::is_regular_file(path, unreadable) ? stampOf(path.parent_path(), 0)
                                                                             : stampOf(path, 4);
            stamps += ' ';
        }
    }
    return stamps;
}

} // namespace

Registry ownSources() {
    Registry own = dataSources();
    std::erase_if(own, [](const Kind* kind) { return !static_cast<const DataSource*>(kind)->isOwn(); });
    return own;
}

std::vector<Field> ownDataFields(const char* pathHelp, const std::vector<Field>& own) {
    std::vector<Field> fields{
        {.name = "path", .label = "Path", .help = pathHelp, .type = FieldType::Path, .required = true},
        {.name = "validation",
         .label = "Held out",
         .help = "The share of the rows that validates and is not trained on.",
         .fallback = 0.2,
         .bounds = Bounds::fraction(),
         .shownAs = ShownAs::Percent}};
    fields.insert(fields.end(), own.begin(), own.end());
    return dataFields(fields);
}

Field encodingField() {
    return {.name = "encoding",
            .label = "Encoding",
            .help = "Such as Windows-1250 or Shift_JIS, if its letters come out wrong.",
            .type = FieldType::Text,
            .placeholder = "automatic",
            .advanced = true};
}

std::string namedEncoding(const Spec& data) {
    std::string name = data.find("encoding") ? data.text("encoding") : "";
    checkEncoding(name, "encoding");
    return name;
}

Inspection inspectAfresh(const Spec& data, const Watch& watch) {
    constexpr std::size_t longestPointer = 1024;
    if (std::error_code unreadable; fs::file_size(data.text("path"), unreadable) < longestPointer) {
        try {
            refuseLfsPointer(readFile(data.text("path"), longestPointer));
        } catch (const InputError& error) {
            throw InputError("path", cat(data.text("path"), ": ", error.problem()));
        }
    }
    Inspection inspection = dataSource(data).inspect(data, watch);
    inspection.source = data.kind().name;
    Strings outputs{inspection.classes.empty() ? inspection.target : ""};
    std::ranges::transform(inspection.classes, std::back_inserter(outputs), &ClassReport::name);
    inspection.info.outputsEdition = editionOfNames(outputs);
    if (inspection.scalesTarget) {
        inspection.notices.push_back(
            cat(quote(inspection.target), " is standardised, so a loss of 1 is no better than its mean"));
    }
    return inspection;
}

std::shared_ptr<const Inspection> inspectionOf(const Spec& data, const Watch& watch) {
    struct Known {
        Spec rows;
        std::string stamp;
        std::shared_ptr<const Inspection> inspection;
    };
    constexpr std::size_t mostKnown = 8;
    static std::mutex mutex;
    static std::deque<Known> known;

    Known wanted{rowsOf(data), stampOf(data), nullptr};
    {
        const std::scoped_lock lock(mutex);
        for (const Known& one : known) {
            if (one.rows == wanted.rows && one.stamp == wanted.stamp) {
                return one.inspection;
            }
        }
    }
    constexpr double inspecting = 0.9;
    Inspection inspection = inspectAfresh(data, stepOf(watch, 0, inspecting));
    const Watch rest = stepOf(watch, inspecting, 1);
    const Strings files = std::exchange(inspection.files, {});
    inspection.info.edition =
        files.empty() ? editionOf(data.text("path"), rest) : editionOfFiles(data.text("path"), files, rest);
    wanted.inspection = std::make_shared<const Inspection>(std::move(inspection));
    const std::scoped_lock lock(mutex);
    if (known.size() == mostKnown) {
        known.pop_front();
    }
    return known.emplace_back(std::move(wanted)).inspection;
}

LoadedData loadAsInspected(const Spec& data, const Watch& watch,
                           const std::function<LoadedData(const Inspection&, const Watch&)>& load) {
    double start = 0;
    const auto inspection = inspectionOf(data, [&](double share) {
        start = 0.5;
        watch(share / 2);
    });
    return load(*inspection, stepOf(watch, start, 1));
}

std::shared_ptr<const Inspection> previewOf(const Spec& data, std::string refusal) try {
    if (!dataSource(data).preview) {
        return nullptr;
    }
    Inspection preview{
        .source = data.kind().name, .columns = dataSource(data).preview(data), .refusal = std::move(refusal)};
    return std::make_shared<const Inspection>(std::move(preview));
} catch (const InputError&) {
    return nullptr;
}

Field equalRowsField() {
    return {.name = "equal_rows",
            .label = "Equal rows",
            .help = "Whether rows with equal inputs stay on one side. Auto keeps them together, unless the "
                    "inputs allow only a few kinds of row.",
            .type = FieldType::Choice,
            .fallback = std::string("auto"),
            .choices = {"auto", "together", "apart"}};
}

Field scaleTargetField() {
    return {.name = "scale_target",
            .label = "Scale target",
            .help =
                "Standardises a numeric target by the training rows. By default, one far from 0 and 1 is.",
            .type = FieldType::Flag,
            .advanced = true};
}

bool scalesTarget(const Spec& data, const RunningMoments& target) {
    return data.find("scale_target")
               ? data.flag("scale_target")
               : std::hypot(target.mean(), target.deviation()) > 10 || target.deviation() < 0.1;
}

DataInfo describeByInspecting(const Spec& data) { return inspectionOf(data)->info; }

std::optional<Spec> recogniseData(const fs::path& path) {
    for (const Kind* kind : dataSources()) {
        Spec spec(*kind, {{"path", path.string()}});
        if (dataSource(spec).isOwn() && dataSource(spec).recognises(path)) {
            return spec;
        }
    }
    return std::nullopt;
}

std::int64_t heldOutCount(const Spec& data, std::int64_t rows) {
    const double share = data.number("validation");
    // Rounded first, so that 29% of 100 is 29.
    const auto count = static_cast<std::int64_t>(roundToDigits(share * static_cast<double>(rows), 12));
    const std::int64_t held = share > 0 ? std::max<std::int64_t>(count, 1) : 0;
    if (held >= rows) {
        throw InputError("validation", cat("holding out ", share, " of ", counted(rows, "row"),
                                           " leaves none to train on"));
    }
    return held;
}

std::vector<bool> heldOutRows(const Spec& data, std::int64_t rows) {
    return randomSplit(rows, heldOutCount(data, rows), EqualRows());
}

void requireRoom(double bytes) {
    if (const double limit = memoryLimit(); bytes > limit) {
        throw InputError("path", cat("this data set needs about ", byteSize(bytes),
                                     " of memory, and there is ", byteSize(limit)));
    }
}

} // namespace lrlab
