#include "core/lessons/lesson.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/base/yaml.h"
#include "core/experiments/map_axis_text.h"
#include "core/landscape/race.h"
#include "core/lessons/claim_formula.h"
#include "core/project/project_file.h"

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* formatKey = "lrlab_lesson";
constexpr std::size_t largestFile = std::size_t{1} << 20;

bool isPretrained(const Project& project) {
    return project.model && project.model->find("weights") && project.model->text("weights") == "pretrained";
}

/// A choice or a title such as `0.1` is text too.
std::string textOf(const Json& json, const std::string& path) {
    if (!json.is_number() && (!json.is_string() || trim(json.get_ref<const std::string&>()).empty())) {
        refuseJson(path, json.is_object() ? "text; put it in quotes if it has a colon" : "text", json);
    }
    return json.is_string() ? std::string(trim(json.get_ref<const std::string&>())) : json.dump();
}

std::string textAt(const Json& object, const char* key) {
    if (!object.contains(key)) {
        throw InputError(key, "missing; expected text");
    }
    return textOf(object.at(key), key);
}

bool flagAt(const Json& object, const char* key) {
    const Json flag = object.value(key, Json(false));
    if (!flag.is_boolean()) {
        refuseJson(key, "true or false", flag);
    }
    return flag.get<bool>();
}

/// What `read` makes of each item of the list, if there is one.
template <class Read> auto listAt(const Json& object, const char* key, const Read& read) {
    std::vector<decltype(read(object))> items;
    const Json list = object.value(key, Json::array());
    if (!list.is_array()) {
        refuseJson(key, "a list", list);
    }
    for (const Json& item : list) {
        items.push_back(under(itemPath(key, items.size()), [&] { return read(item); }));
    }
    return items;
}

Strings textsAt(const Json& object, const char* key) {
    return listAt(object, key, [](const Json& item) { return textOf(item, ""); });
}

/// Each key of the owner's `key` replaces the project's, or with null removes it. `model` and `data` change
/// field by field.
Json changed(Json project, const Json& owner, const char* key) {
    const Json changes = owner.value(key, Json::object());
    if (!changes.is_object()) {
        refuseJson(key, "some of a project's keys", changes);
    }
    for (const auto& [name, value] : changes.items()) {
        if (name != "model" && name != "data") {
            project.erase(name);
        }
        project.merge_patch({{name, value}});
    }
    return project;
}

/// Lines may be broken anywhere, and a quotation may leave out emphasis.
std::string asSpoken(const std::string& text) {
    return join(split(replaceAll(text, "*", ""), " \n\r\t"), " ");
}

class Reader {
public:
    explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

    Lesson read(const Json& json) {
        requireKeys(json, {formatKey, "title", "summary", "pretrain", "project", "show", "pages"}, "");
        Lesson lesson{textAt(json, "title"), json.contains("summary") ? textAt(json, "summary") : ""};
        const Json bare{{"lrlab", projectFormat}};
        if (json.contains("pretrain")) {
            lesson.pretraining = projectOf(changed(bare, json, "pretrain"), "pretrain");
            pretrains_ = true;
        }
        const Json base = changed(bare, json, "project");
        const std::optional<std::string> page = pageOf(json);
        projectOf(base, "project");
        lesson.pages = listAt(json, "pages", [&](const Json& item) { return readPage(item, base, page); });
        if (lesson.pages.empty()) {
            throw InputError("pages", "missing; expected a list of at least one page");
        }
        return lesson;
    }

private:
    static std::optional<std::string> pageOf(const Json& json) {
        if (!json.contains("show")) {
            return std::nullopt;
        }
        std::string name = textAt(json, "show");
        if (std::ranges::count(pageNames, name) == 0) {
            throw InputError("show", unknownName("page", name, {pageNames.begin(), pageNames.end()}));
        }
        return name;
    }

    Project projectOf(const Json& json, const char* path) const {
        return under(path, [&] {
            Project project = parseProject(jsonLine(json)).project;
            project.folder = folder_;
            if (isScript(project.model)) {
                throw InputError("model.kind", "a lesson runs no script, so its model must be built in");
            }
            trainableTask(*makePlan(project));
            for (std::size_t racer = 0; racer < project.race.size(); ++racer) {
                under(itemPath("race", racer), [&] { return makePlan(racerProject(project, racer)); });
            }
            if (isPretrained(project) && !pretrains_) {
                throw InputError("model.weights",
                                 "they are to be pretrained, and the lesson has no pretrain");
            }
            return project;
        });
    }

    Passage readPassage(const Json& json, const Json& project, const std::optional<std::string>& page) const {
        Passage passage{textAt(json, "text"), {.project = projectOf(project, "set")}};
        Scene& scene = passage.scene;
        scene.page = page.value_or(isSurface(scene.project.model) ? "landscape" : "train");
        if (json.contains("axis")) {
            const Strings units{"steps", "percent", "epochs"};
            const auto found = std::ranges::find(units, textAt(json, "axis"));
            if (found == units.end()) {
                throw InputError("axis", unknownName("unit", textAt(json, "axis"), units));
            }
            scene.axis = static_cast<Duration::Unit>(found - units.begin());
        }
        scene.runs = listAt(json, "runs", [&](const Json& run) {
            requireKeys(run, {"name", "set"}, "");
            return NamedProject{textAt(run, "name"), projectOf(changed(project, run, "set"), "set")};
        });
        scene.findsRate = flagAt(json, "find_rate");
        scene.showsCeiling = flagAt(json, "ceiling");
        scene.mapAxes = textsAt(json, "map");
        if (json.contains("map") && scene.mapAxes.size() != 2) {
            refuseJson("map", "two axes, such as [lr=0.01:1:12, momentum=0:0.9:10]", json.at("map"));
        }
        Strings varied;
        for (const std::string& text : scene.mapAxes) {
            MapAxis axis = under("map", [&] { return parseMapAxis(text, *makePlan(scene.project)); });
            axis.tidy();
            if (axis.values.size() < 2 || std::ranges::count(varied, axis.variable.name) > 0) {
                throw InputError("map", "expected two different settings with two values or more each, got " +
                                            quote(text));
            }
            varied.push_back(axis.variable.name);
        }
        passage.claims = listAt(json, "claims", [&](const Json& item) {
            requireKeys(item, {"says", "holds", "on_average"}, "");
            Claim claim{asSpoken(textAt(item, "says")), textAt(item, "holds"), flagAt(item, "on_average")};
            if (asSpoken(passage.text).find(claim.says) == std::string::npos) {
                throw InputError("says", "the text does not say " + quote(claim.says));
            }
            under("holds", [&] { return parseClaimFormula(claim.holds, scene); });
            return claim;
        });
        return passage;
    }

    LessonPage readPage(const Json& json, const Json& base, std::optional<std::string> shown) const {
        const Strings ofPassage{"text",      "set",     "show", "axis",  "runs",
                                "find_rate", "ceiling", "map",  "claims"};
        Strings keys{"title", "choices", "answer", "result"};
        keys.insert(keys.end(), ofPassage.begin(), ofPassage.end());
        requireKeys(json, keys, "");
        const Json project = changed(base, json, "set");
        shown = pageOf(json) ? pageOf(json) : shown;
        LessonPage page{textAt(json, "title"), readPassage(json, project, shown), textsAt(json, "choices")};
        if (json.contains("result")) {
            page.result = under("result", [&] {
                const Json& result = json.at("result");
                requireKeys(result, ofPassage, "");
                return readPassage(result, changed(project, result, "set"),
                                   pageOf(result) ? pageOf(result) : shown);
            });
        }
        if (json.contains("choices") || json.contains("answer")) {
            const Json answer = json.value("answer", Json());
            if (page.choices.size() < 2 || !page.result) {
                throw InputError(page.result ? "choices" : "result",
                                 "a prediction needs two choices or more, an answer and a result");
            }
            if (!answer.is_number_integer() || answer < 1 || answer > page.choices.size()) {
                refuseJson("answer", cat("the number of the right choice, from 1 to ", page.choices.size()),
                           answer);
            }
            page.answer = answer.get<std::size_t>() - 1;
        }
        return page;
    }

    fs::path folder_;
    bool pretrains_ = false;
};

} // namespace

Lesson parseLesson(std::string_view bytes, const fs::path& folder) {
    const std::string text = decodeText(bytes);
    if (trim(text).empty()) {
        throw InputError("", "the file is empty");
    }
    const Json json = parseYaml(text);
    requireFormat(json, formatKey, lessonFormat, "a lesson");
    return Reader(folder).read(json);
}

Lesson readLesson(const fs::path& path) {
    return parseLesson(readFile(path, largestFile), fs::absolute(path).parent_path());
}

bool isLessonFile(const fs::path& path) {
    try {
        return decodeText(readFile(path, largestFile)).find(formatKey) != std::string::npos;
    } catch (const InputError&) {
        return false;
    }
}

bool wantsPretraining(const Scene& scene) {
    return isPretrained(scene.project) ||
           std::ranges::any_of(scene.runs, isPretrained, &NamedProject::project);
}

Scene withPretrained(Scene scene, const fs::path& weights) {
    const auto fill = [&](Project& project) {
        if (isPretrained(project)) {
            project.model = project.model->with("weights", weights.string());
        }
    };
    fill(scene.project);
    for (NamedProject& run : scene.runs) {
        fill(run.project);
    }
    return scene;
}

} // namespace lrlab
