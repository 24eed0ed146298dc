// How long each built-in lesson's slowest scene takes, from the click to the end of all that it trains and
// measures. The first includes opening the window and starting its engine. Run it with
// QT_QPA_PLATFORM=offscreen.
#include "tests/bench/window_timing.h"
#include "ui/lessons/lesson_files.h"
#include "ui/lessons/lesson_panel.h"

#include <iostream>

using namespace lrlab;
using namespace lrlab::test;

namespace {

ui::MainWindow& lessonWindow() {
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<ui::MainWindow*>(widget); window && window->hasLesson()) {
            return *window;
        }
    }
    throw std::runtime_error("the lesson did not open");
}

double secondsOf(const std::function<void()>& click, const Scene& scene) {
    const Stopwatch watch;
    click();
    const ui::MainWindow& window = lessonWindow();
    // Until a pretraining has ended, the window has another design.
    if (!QTest::qWaitFor(
            [&] {
                return recipeOf(window.document().project()) == recipeOf(scene.project) &&
                       !window.lab().work().active();
            },
            120'000)) {
        throw std::runtime_error("a scene did not end");
    }
    return watch.milliseconds() / 1000;
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    WindowDriver app;
    const auto advance = [] { lessonWindow().findChild<ui::LessonPanel*>()->advance(); };
    std::cout << "| Lesson | Scenes | The slowest, s |\n";
    for (const ui::LessonEntry& entry : ui::builtInLessons()) {
        Numbers seconds;
        for (const LessonPage& page : ui::loadLesson(entry.path).pages) {
            seconds.push_back(
                secondsOf([&] { seconds.empty() ? app.window().startLesson(entry.path) : advance(); },
                          page.opening.scene));
            if (page.result) {
                seconds.push_back(secondsOf(advance, page.result->scene));
            }
        }
        std::cout << cat("| ", entry.title.toStdString(), " | ", seconds.size(), " | ",
                         fixed(std::ranges::max(seconds), 1), " |\n")
                  << std::flush;
    }
    delete &lessonWindow();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
