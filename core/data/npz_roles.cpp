#include "core/data/npz_roles.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"

#include <algorithm>

namespace lrlab {
namespace {

enum class Part : std::uint8_t { Whole, Training, Validation, Test };

/// `X_train`, `trainX` and `train-x` all have the stem `x`.
struct Name {
    std::string stem;
    Part part = Part::Whole;

    bool operator==(const Name&) const = default;
};

Name nameOf(const NpyArray& array) {
    static const std::vector<Name> words{
        {"training", Part::Training}, {"train", Part::Training}, {"validation", Part::Validation},
        {"valid", Part::Validation},  {"val", Part::Validation}, {"testing", Part::Test},
        {"test", Part::Test}};
    const std::string name = join(split(lowerName(array.name), "_-. "), "");
    for (const auto& [word, part] : words) {
        if (name.ends_with(word) || name.starts_with(word)) {
            return {name.substr(name.ends_with(word) ? 0 : word.size(), name.size() - word.size()), part};
        }
    }
    return {name};
}

const NpyArray* findArray(const NpzFile& file, const Name& name) {
    const auto found = std::ranges::find(file.arrays(), name, nameOf);
    return found == file.arrays().end() ? nullptr : &*found;
}

Strings namesIn(const NpzFile& file) {
    Strings names;
    std::ranges::transform(file.arrays(), std::back_inserter(names), &NpyArray::name);
    return names;
}

/// The array that the field names; null when it names none.
const NpyArray* namedBy(const char* field, const Spec& data, const NpzFile& file) {
    if (!data.find(field) || data.text(field).empty()) {
        return nullptr;
    }
    const auto found = std::ranges::find(file.arrays(), data.text(field), &NpyArray::name);
    if (found == file.arrays().end()) {
        throw InputError(field, unknownName("array", data.text(field), namesIn(file)));
    }
    return &*found;
}

const NpyArray* usualArray(const NpzFile& file, const Strings& stems, const NpyArray* taken) {
    for (const Part part : {taken ? nameOf(*taken).part : Part::Training, Part::Training, Part::Whole}) {
        for (const std::string& stem : stems) {
            if (const NpyArray* array = findArray(file, {stem, part}); array && array != taken) {
                return array;
            }
        }
    }
    return nullptr;
}

[[noreturn]] void askFor(const char* field, const char* role, const NpzFile& file) {
    constexpr std::size_t mostListed = 20;
    Strings names = namesIn(file);
    std::ranges::transform(names, names.begin(), quote);
    if (names.size() > mostListed) {
        names.resize(mostListed);
        names.emplace_back("…");
    }
    throw InputError(field, legible(cat("cannot tell which array of ", file.path().string(), " holds the ",
                                        role, "; it has ", join(names, ", "))));
}

const NpyArray* guessInputs(const NpzFile& file, const NpyArray* target, Strings& notices) {
    const NpyArray* largest = nullptr;
    for (const NpyArray& array : file.arrays()) {
        if (&array != target && array.isNumeric() && (!largest || array.size() > largest->size())) {
            largest = &array;
        }
    }
    if (!largest) {
        askFor("inputs", "inputs", file);
    }
    notices.push_back(cat("took the largest array, ", quote(largest->name), ", for the inputs"));
    return largest;
}

const NpyArray* guessTarget(const NpzFile& file, const NpyArray& inputs, Strings& notices) {
    const auto fits = [&](const NpyArray& array) {
        return &array != &inputs && array.rows() == inputs.rows();
    };
    if (std::ranges::count_if(file.arrays(), fits) != 1) {
        askFor("target", "targets", file);
    }
    const NpyArray& target = *std::ranges::find_if(file.arrays(), fits);
    notices.push_back(
        cat("took ", quote(target.name), " for the targets, as no other array has as many rows"));
    return &target;
}

void checkParts(const NpzFile& file, const ArrayParts& parts, bool mayBeText) {
    const NpyArray& first = *parts[0];
    for (const NpyArray* array : parts) {
        if (array->kind == 'O') {
            file.refuse(*array,
                        "holds pickled Python objects, which are never loaded; save it with a dtype of "
                        "numbers or text, as in array.astype(np.float32)");
        }
        if (!array->isNumeric() && !(mayBeText && array->isText())) {
            file.refuse(*array, cat("holds ", array->typeName(), "; expected bool, integers",
                                    mayBeText ? ", floats or text" : " or floats"));
        }
        if (array->rows() == 0 || array->size() == 0) {
            file.refuse(*array, array->shape.empty() ? "is a single value, with no rows" : "is empty");
        }
        if (array->rowShape() != first.rowShape() || array->isText() != first.isText()) {
            file.refuse(*array,
                        cat("is ", shapeWords(array->shape), " of ", array->typeName(), ", unlike ",
                            quote(first.name), ", ", shapeWords(first.shape), " of ", first.typeName()));
        }
    }
}

} // namespace

NpzRoles chooseArrays(const Spec& data, const NpzFile& file, Strings& notices) {
    const NpyArray* inputs = namedBy("inputs", data, file);
    const NpyArray* target = namedBy("target", data, file);
    if (inputs && inputs == target) {
        throw InputError("target", cat(quote(target->name), " is already the inputs"));
    }
    if (!inputs) {
        inputs = usualArray(
            file, {"x", "images", "image", "imgs", "inputs", "input", "features", "data", "arr0"}, target);
    }
    if (!target) {
        target = usualArray(file, {"y", "labels", "label", "targets", "target", "arr1"}, inputs);
    }
    inputs = inputs ? inputs : guessInputs(file, target, notices);
    target = target ? target : guessTarget(file, *inputs, notices);

    NpzRoles roles{{inputs}, {target}};
    for (const Part part : {Part::Validation, Part::Test}) {
        const NpyArray* moreInputs = findArray(file, {nameOf(*inputs).stem, part});
        const NpyArray* moreTargets = findArray(file, {nameOf(*target).stem, part});
        if (moreInputs && moreTargets && moreInputs != moreTargets &&
            nameOf(*inputs).part <= Part::Training && nameOf(*target).part <= Part::Training) {
            roles = {{inputs, moreInputs}, {target, moreTargets}};
            break;
        }
    }
    checkParts(file, roles.inputs, false);
    checkParts(file, roles.targets, true);
    for (std::size_t i = 0; i < roles.inputs.size(); ++i) {
        if (roles.targets[i]->rows() != roles.inputs[i]->rows()) {
            file.refuse(*roles.targets[i],
                        cat("has ", counted(roles.targets[i]->rows(), "row"), ", and ",
                            quote(roles.inputs[i]->name), " has ", grouped(roles.inputs[i]->rows())));
        }
    }
    return roles;
}

void forEachPart(const ArrayParts& parts, const Watch& watch,
                 const std::function<void(const NpyArray&, std::int64_t, const Watch&)>& read) {
    const double share = parts.size() == 1 ? 1 : parts[0]->size() / (parts[0]->size() + parts[1]->size());
    read(*parts[0], 0, stepOf(watch, 0, share));
    if (parts.size() > 1) {
        read(*parts[1], parts[0]->rows(), stepOf(watch, share, 1));
    }
}

} // namespace lrlab
