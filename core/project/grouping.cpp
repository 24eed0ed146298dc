#include "core/project/grouping.h"

#include "core/base/input_error.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

void checkPattern(const std::string& pattern, const std::string& path) {
    if (pattern.empty() || pattern.find('\0') != std::string::npos) {
        throw InputError(path, cat("expected a pattern such as \"fc1.*\", got ", quote(pattern)));
    }
    // POSIX and Python read these differently, and an export must pick the same parameters.
    for (const char* bracket : {"[^", "[:", "[=", "[."}) {
        if (pattern.find(bracket) != std::string::npos) {
            throw InputError(path, cat("patterns take *, ?, [abc] and [!abc], not ", quote(bracket)));
        }
    }
}

std::string someNames(const ModelLayout& model) {
    constexpr std::size_t shown = 8;
    Strings names = namesOf(model.parameters);
    names.resize(std::min(shown, names.size()));
    return join(names, ", ") + (model.parameters.size() > shown ? ", …" : "");
}

} // namespace

void checkGroups(const std::vector<Group>& groups) {
    if (groups.size() > limits::groups) {
        throw InputError("groups",
                         cat("expected at most ", grouped(limits::groups), " groups, got ", groups.size()));
    }
    std::set<std::string_view> names;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const Group& group = groups[i];
        const std::string path = itemPath("groups", i);
        if (trim(group.name).empty()) {
            throw InputError(path + ".name", "expected a name, got empty text");
        }
        if (!names.insert(group.name).second) {
            throw InputError(path + ".name", cat("another group is already named ", quote(group.name)));
        }
        if (group.match.empty()) {
            throw InputError(path + ".match", "expected at least one pattern, such as \"fc1.*\"");
        }
        for (std::size_t j = 0; j < group.match.size(); ++j) {
            checkPattern(group.match[j], itemPath(path + ".match", j));
        }
        checkValue({.bounds = Bounds::atLeast(0)}, group.lrScale, path + ".lr_scale");
    }
}

bool fits(const std::string& pattern, const std::string& parameter) {
    // Most patterns start with a layer's name, which rules out most parameters at once.
    const std::size_t plain = std::min(pattern.find_first_of("*?["), pattern.size());
    return parameter.compare(0, plain, pattern, 0, plain) == 0 &&
           fnmatch(pattern.c_str(), parameter.c_str(), FNM_NOESCAPE) == 0;
}

std::optional<std::size_t> groupOf(const std::string& parameter, const std::vector<Group>& groups) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (std::ranges::any_of(groups[i].match,
                                [&](const std::string& pattern) { return fits(pattern, parameter); })) {
            return i;
        }
    }
    return std::nullopt;
}

void requirePatternsFit(const std::vector<Group>& groups, const ModelLayout& model) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (std::size_t j = 0; j < groups[i].match.size(); ++j) {
            const std::string& pattern = groups[i].match[j];
            if (std::ranges::none_of(model.parameters,
                                     [&](const TensorInfo& one) { return fits(pattern, one.name); })) {
                throw InputError(itemPath(itemPath("groups", i) + ".match", j),
                                 cat(quote(pattern), " of group ", quote(groups[i].name),
                                     " fits no parameter; the model has ", someNames(model)));
            }
        }
    }
}

std::vector<std::vector<TensorInfo>> assignParameters(const std::vector<Group>& groups,
                                                      const ModelLayout& model) {
    requirePatternsFit(groups, model);
    std::vector<std::vector<TensorInfo>> members(groups.size());
    for (const TensorInfo& parameter : model.parameters) {
        const auto group = groupOf(parameter.name, groups);
        if (!group) {
            throw InputError(
                "groups",
                cat(parameter.name, " is in no group; a last group that matches \"*\" takes the rest"));
        }
        members[*group].push_back(parameter);
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (members[i].empty()) {
            throw InputError(itemPath("groups", i) + ".match",
                             cat("group ", quote(groups[i].name),
                                 " gets no parameter, since earlier groups take all that fit"));
        }
    }
    return members;
}

Strings namesOf(const std::vector<TensorInfo>& parameters) {
    Strings names;
    std::ranges::transform(parameters, std::back_inserter(names), &TensorInfo::name);
    return names;
}

Strings layersOf(const std::vector<TensorInfo>& parameters) {
    Strings layers;
    for (const TensorInfo& parameter : parameters) {
        std::string layer = layerOf(parameter.name);
        if (layers.empty() || layers.back() != layer) {
            layers.push_back(std::move(layer));
        }
    }
    return layers;
}

} // namespace lrlab
