#pragma once

#include "core/project/project.h"

// A lesson is a data file. docs/lessons.md gives its format.
namespace lrlab {

inline constexpr int lessonFormat = 1;

/// The window's pages, as a lesson names them.
inline constexpr std::array pageNames{"design", "train",   "range finder", "layers",  "map",
                                      "tune",   "compare", "landscape",    "forecast"};

struct NamedProject {
    std::string name;
    Project project;
};

/// What the window shows beside a passage.
struct Scene {
    Project project;
    /// One of `pageNames`.
    std::string page;
    /// What the plots count time in.
    Duration::Unit axis = Duration::Unit::Steps;
    /// Trained beside the project's own design.
    std::vector<NamedProject> runs;
    bool findsRate = false;
    bool showsCeiling = false;
    /// The two axes of a map to run, or none.
    Strings mapAxes;
};

/// Something that a passage says, and the formula that makes it true.
struct Claim {
    /// In the passage's own words.
    std::string says;
    std::string holds;
    /// It is made of the means over the seeds, and not of each seed.
    bool onAverage = false;
};

struct Passage {
    /// Markdown.
    std::string text;
    Scene scene;
    std::vector<Claim> claims;
};

struct LessonPage {
    std::string title;
    Passage opening;
    /// Of a prediction, with the index of the right one.
    Strings choices;
    std::size_t answer = 0;
    /// What comes once the student has predicted, or has asked to be shown.
    std::optional<Passage> result;
};

struct Lesson {
    std::string title;
    std::string summary;
    /// Trained first, for the projects whose `model.weights` is `pretrained`.
    std::optional<Project> pretraining;
    std::vector<LessonPage> pages;
};

/// Checks all of it but whether its claims hold, and throws an InputError. Relative paths start at `folder`.
Lesson parseLesson(std::string_view bytes, const std::filesystem::path& folder = {});
Lesson readLesson(const std::filesystem::path& path);
/// True for a file that calls itself a lesson, sound or not.
bool isLessonFile(const std::filesystem::path& path);

bool wantsPretraining(const Scene& scene);
/// With `weights` in the place of each `pretrained`.
Scene withPretrained(Scene scene, const std::filesystem::path& weights);

} // namespace lrlab
