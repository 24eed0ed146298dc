#include "core/project/same_design.h"

#include "core/base/input_error.h"
#include "core/data/edition.h"

namespace lrlab {
namespace fs = std::filesystem;

std::optional<Spec> withRealPaths(std::optional<Spec> spec) {
    if (!spec) {
        return spec;
    }
    for (const Field& field : spec->kind().fields) {
        if (std::error_code unreadable; field.type == FieldType::Path && spec->find(field.name)) {
            const fs::path real = fs::weakly_canonical(spec->text(field.name), unreadable);
            spec = unreadable ? spec : spec->with(field.name, real.string());
        }
    }
    return spec;
}

bool sameFiles(const std::optional<Spec>& a, const std::optional<Spec>& b) {
    return a == b || (a && b && &a->kind() == &b->kind() && withRealPaths(a) == withRealPaths(b));
}

bool sameDesign(const Project& a, const Project& b) {
    const auto recipe = [](const Project& one) {
        return std::tie(one.length, one.settings, one.optimizers, one.curves, one.groups, one.race);
    };
    if (recipe(a) != recipe(b)) {
        return false;
    }
    return sameTask(a, b);
}

bool sameTask(const Project& a, const Project& b) {
    const Project first = relocated({.data = a.data, .model = a.model, .folder = a.folder}, {});
    const Project second = relocated({.data = b.data, .model = b.model, .folder = b.folder}, {});
    return sameFiles(first.data, second.data) && sameFiles(first.model, second.model);
}

std::string startEditionOf(const Plan& plan) try {
    if (!plan.task || !plan.task->model.find("weights")) {
        return {};
    }
    // The last file's is kept, since a page asks at each edit.
    thread_local std::tuple<fs::path, fs::file_time_type, std::uintmax_t> known;
    thread_local std::string edition;
    const fs::path file = plan.task->model.text("weights");
    if (const std::tuple now(file, fs::last_write_time(file), fs::file_size(file)); now != known) {
        edition = editionOf(file);
        known = now;
    }
    return edition;
} catch (const fs::filesystem_error&) {
    return {};
} catch (const InputError&) {
    return {};
}

bool startHasChanged(const Plan& plan, const std::string& edition) {
    const std::string now = edition.empty() ? "" : startEditionOf(plan);
    return !now.empty() && now != edition;
}

} // namespace lrlab
