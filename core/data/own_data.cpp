#include "core/data/own_data.h"

#include "core/base/input_error.h"
#include "core/base/memory_limit.h"
#include "core/base/random.h"
#include "core/base/text_decoder.h"
#include "core/data/data_file.h"
#include "core/data/edition.h"
#include "core/data/inspection.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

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
    const bool readsSiblings = data.kind().name == "idx" || data.kind().name == "cifar";
    std::string stamps;
    for (const Field& field : data.kind().fields) {
        if (field.type == FieldType::Path && data.find(field.name)) {
            const fs::path path = data.text(field.name);
            std::error_code unreadable;
            stamps += readsSiblings && fs::is_regular_file(path, unreadable) ? stampOf(path.parent_path(), 0)
                                                                             : stampOf(path, 2);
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
    Inspection inspection = dataSource(data).inspect(data, watch);
    inspection.source = data.kind().name;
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
    inspection.info.edition = editionOf(data.text("path"), stepOf(watch, inspecting, 1));
    wanted.inspection = std::make_shared<const Inspection>(std::move(inspection));
    const std::scoped_lock lock(mutex);
    if (known.size() == mostKnown) {
        known.pop_front();
    }
    return known.emplace_back(std::move(wanted)).inspection;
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

bool wantsScaling(const Inspection& inspection) {
    const auto target = std::ranges::find(inspection.columns, "target", &ColumnReport::role);
    return inspection.info.targets == Targets::Numbers && target != inspection.columns.end() &&
           (std::hypot(target->mean, target->deviation) > 10 || target->deviation < 0.1);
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
    Random random(0, "held out");
    std::vector<bool> held(rows);
    std::uint64_t wanted = heldOutCount(data, rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        held[row] = random.below(rows - row) < wanted;
        wanted -= held[row] ? 1 : 0;
    }
    return held;
}

void requireRoom(double bytes) {
    if (const double limit = memoryLimit(); bytes > limit) {
        throw InputError("path", cat("this data set needs about ", byteSize(bytes),
                                     " of memory, and there is ", byteSize(limit)));
    }
}

} // namespace lrlab
