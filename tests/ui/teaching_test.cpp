#include "tests/support/window_driver.h"
#include "ui/lessons/lesson_files.h"
#include "ui/schedule/train_plot.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"

#include <QVector3D>

#include <numeric>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const QByteArray ownLesson =
    "lrlab_lesson: 1\ntitle: Mine\nproject: {model: {kind: surface}, steps: 9, lr: 1.0e-4}\n"
    "pages:\n  - {title: First, text: 'a <b>b</b> ![c](d.png)', choices: [Up, Down], answer: 2,\n"
    "     result: {text: It fell., set: {lr: 2.0e-4}}}\n";

QList<ui::MainWindow*> otherWindows(WindowDriver& app) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QList<ui::MainWindow*> others;
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<ui::MainWindow*>(widget); window && window != &app.window()) {
            others << window;
        }
    }
    return others;
}

void click(const ui::MainWindow& window, const QString& name) {
    QTest::mouseClick(window.findChild<QPushButton*>(name), Qt::LeftButton);
}
QString textOf(const ui::MainWindow& window, const QString& name) {
    return window.findChild<QLabel*>(name)->text();
}
QString bannerOf(const ui::MainWindow& window) {
    return dynamic_cast<ui::Banner&>(*window.findChild<QFrame*>("banner")).text();
}

using Matrix = std::array<std::array<double, 3>, 3>;

std::array<double, 3> times(const Matrix& matrix, const std::array<double, 3>& vector) {
    std::array<double, 3> result{};
    std::ranges::transform(matrix, result.begin(), [&](const auto& row) {
        return std::clamp(std::inner_product(row.begin(), row.end(), vector.begin(), 0.0), 0.0, 1.0);
    });
    return result;
}

/// CIELAB, as an eye with that matrix sees the colour.
QVector3D seenAs(const QColor& color, const Matrix& eye) {
    const auto linear = [](double c) {
        return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    };
    const Matrix toWhiteXyz{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};
    std::array<double, 3> f =
        times(toWhiteXyz, times(eye, {linear(color.redF()), linear(color.greenF()), linear(color.blueF())}));
    std::ranges::transform(f, f.begin(),
                           [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; });
    return {static_cast<float>(116 * f[1] - 16), static_cast<float>(500 * (f[0] - f[1])),
            static_cast<float>(200 * (f[1] - f[2]))};
}

} // namespace

class TeachingTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void cleanup() {
        QApplication::closeAllWindows();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void everyPageOfEveryLessonPlaysBesideTheUsersProject() {
        WindowDriver app(scratch_.project(shortRun));
        app.type("lr.peak", "0.123");
        const PlanPtr mine = app.window().document().sharedPlan();
        for (int number = 0; const ui::LessonEntry& entry : ui::builtInLessons()) {
            app.chooseLesson(++number);
            QCOMPARE(otherWindows(app).size(), 1);
            const ui::MainWindow& window = *otherWindows(app).first();
            const auto settle = [&](const Scene& scene) {
                EVENTUALLY(recipeOf(window.document().project()) == recipeOf(scene.project) &&
                           !window.lab().work().active());
                QVERIFY2(bannerOf(window).isEmpty(), qPrintable(entry.title + ": " + bannerOf(window)));
                QVERIFY(window.tabs().currentId().toStdString() == scene.page);
                QVERIFY(!scene.findsRate || window.lab().searches().finding()->suggestion.peak);
                QVERIFY(scene.mapAxes.empty() || window.lab().searches().map()->allSettled());
                for (const NamedProject& run : scene.runs) {
                    const auto card = std::ranges::find(window.lab().runs(), run.name, &RunEntry::title);
                    QVERIFY2(card != window.lab().runs().end() && card->visible && card->result->isComplete(),
                             run.name.c_str());
                }
            };
            const Lesson lesson = ui::loadLesson(entry.path);
            for (const LessonPage& page : lesson.pages) {
                QCOMPARE(textOf(window, "lessonTitle").toStdString(), page.title);
                settle(page.opening.scene);
                if (page.result) {
                    click(window, page.choices.empty() ? "lessonReveal"
                                                       : QString("lessonChoice%1").arg(page.answer + 1));
                    QCOMPARE(textOf(window, "lessonVerdict"),
                             page.choices.empty() ? "What happens" : "Right.");
                    settle(page.result->scene);
                }
                if (&page != &lesson.pages.back()) {
                    click(window, "lessonNext");
                }
            }
        }
        QVERIFY(otherWindows(app).first()->close());
        QVERIFY(otherWindows(app).isEmpty());
        QVERIFY(app.window().document().sharedPlan() == mine && app.window().document().modified());
    }

    void aTeachersFileIsOpenedAndReadAgain() {
        WindowDriver app(scratch_.write("mine.yaml", ownLesson));
        const ui::MainWindow& window = *otherWindows(app).first();
        VERIFY_CONTAINS(textOf(window, "lessonText"), "a &lt;b&gt;b&lt;/b&gt;");
        QVERIFY(!textOf(window, "lessonText").contains("<img"));
        click(window, "lessonChoice1");
        QCOMPARE(textOf(window, "lessonVerdict"), "Not quite.");
        QCOMPARE(window.document().plan().peakRate(0), 2e-4);
        scratch_.write("mine.yaml", QByteArray(ownLesson).replace("answer: 2", "answer: 5"));
        click(window, "lessonReset");
        VERIFY_CONTAINS(bannerOf(window), "pages[0].answer");
        scratch_.write("mine.yaml", QByteArray(ownLesson).replace("First", "Changed"));
        click(window, "lessonReset");
        QCOMPARE(textOf(window, "lessonTitle"), "Changed");
        QCOMPARE(window.document().plan().peakRate(0), 1e-4);
    }

    void turningBackKeepsAnswersAndEdits() {
        WindowDriver app(scratch_.write(
            "mine.yaml",
            ownLesson +
                "  - {title: Second, text: More., choices: [A, B], answer: 1, result: {text: So.}}\n"));
        ui::MainWindow& window = *otherWindows(app).first();
        const auto isAnswered = [&] { return window.findChild<QLabel*>("lessonVerdict")->isVisible(); };
        click(window, "lessonChoice1");
        auto* rate = window.findChild<QLineEdit*>("lr.value");
        rate->selectAll();
        QTest::keyClicks(rate, "5e-4");
        QTest::keyClick(rate, Qt::Key_Return);
        for (int round = 0; round < 2; ++round) {
            click(window, "lessonNext");
            QVERIFY(!isAnswered());
            QCOMPARE(window.document().plan().peakRate(0), 1e-4);
            // It starts only its own page over.
            click(window, "lessonReset");
            click(window, "lessonBack");
            QVERIFY(isAnswered());
            QCOMPARE(textOf(window, "lessonVerdict"), "Not quite.");
            QCOMPARE(window.document().plan().peakRate(0), 5e-4);
        }
        click(window, "lessonReset");
        QVERIFY(!isAnswered());
        QCOMPARE(window.document().plan().peakRate(0), 1e-4);
    }

    void whatAStudentPinsOrSavesOutlastsThePage() {
        WindowDriver app(scratch_.write("mine.yaml", ownLesson));
        ui::MainWindow& window = *otherWindows(app).first();
        EVENTUALLY(window.lab().runs().current() && !window.lab().work().active());
        window.findChild<QAction*>("pin")->trigger();
        click(window, "lessonReset");
        QVERIFY(window.lab().runs().entry(1) && window.lab().runs().entry(1)->pinned);
        app.answerFileDialog(scratch_.filePath("saved.json"));
        window.findChild<QAction*>("saveAs")->trigger();
        click(window, "lessonReset");
        QVERIFY(window.hasLesson() && window.document().path().isEmpty());
        QVERIFY(window.close());
        QVERIFY(QFile::exists(scratch_.filePath("saved-runs/1/run.json")));
    }

    void aLessonsWindowThatGetsAProjectIsLeftAlone() {
        WindowDriver app(scratch_.write("mine.yaml", ownLesson));
        ui::MainWindow& first = *otherWindows(app).first();
        first.findChild<QAction*>("newSchedule")->trigger();
        const PlanPtr own = first.document().sharedPlan();
        QVERIFY(!first.hasLesson());
        app.chooseLesson(1);
        QCOMPARE(otherWindows(app).size(), 2);
        QVERIFY(first.document().sharedPlan() == own);
    }

    void presentingEnlargesTypeAndLines() {
        WindowDriver app(scratch_.project(shortRun));
        const auto sizes = [&] {
            const QCPAxisRect* lane = app.find<ui::TrainPlot>("trainPlot")->axisRect(0);
            return std::tuple(app.find("runs")->font().pointSizeF(),
                              ui::valueAxis(lane)->tickLabelFont().pointSizeF(),
                              lane->graphs().first()->pen().widthF());
        };
        const auto [text, ticks, line] = sizes();
        // The second is younger than the window's columns.
        app.choose("lr.kind", "Cosine");
        flushEvents();
        const auto fields = [&] {
            return QList{app.find("length")->geometry(), app.find("lr.warmup")->geometry()};
        };
        const QList<QRect> before = fields();
        app.press(Qt::Key_F5);
        QVERIFY(app.window().isFullScreen() && !app.find("lr.peak")->isVisible());
        QVERIFY(std::get<0>(sizes()) > text && std::get<1>(sizes()) > ticks &&
                std::get<2>(sizes()) > 1.4 * line);
        app.press(Qt::Key_Escape);
        QTRY_COMPARE(fields(), before);
        QVERIFY(sizes() == std::tuple(text, ticks, line) && app.find("lr.peak")->isVisible());
    }

    void aLessonTakesOverThePresentation() {
        WindowDriver app(scratch_.project(shortRun));
        app.press(Qt::Key_F5);
        app.chooseLesson(1);
        const ui::MainWindow& window = *otherWindows(app).first();
        QVERIFY(window.isFullScreen() && !app.window().isFullScreen() && ui::typeScale() > 1);
        QVERIFY(window.findChild<QLabel*>("lessonText")->isVisible());
    }

    /// Machado, Oliveira and Fernandes's (2009) matrices for protanopia, deuteranopia and tritanopia.
    void colourBlindEyesTellThePathsApart() {
        const std::array<Matrix, 4> eyes{Matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                         Matrix{{{0.152286, 1.052583, -0.204868},
                                                 {0.114503, 0.786281, 0.099216},
                                                 {-0.003882, -0.048116, 1.051998}}},
                                         Matrix{{{0.367322, 0.860646, -0.227968},
                                                 {0.280085, 0.672501, 0.047413},
                                                 {-0.011820, 0.042940, 0.968881}}},
                                         Matrix{{{1.255528, -0.076749, -0.178779},
                                                 {-0.078411, 0.930809, 0.147602},
                                                 {0.004733, 0.691367, 0.303900}}}};
        for (const ui::Theme theme : {ui::Theme::Dark, ui::Theme::Light}) {
            ui::applyTheme(theme);
            QList<QColor> inks{ui::colors().accent, ui::colors().surface};
            inks.append({ui::colors().runs.begin(), ui::colors().runs.end()});
            for (const Matrix& eye : eyes) {
                for (qsizetype pair = 0; pair < inks.size() * inks.size(); ++pair) {
                    const QColor a = inks[pair / inks.size()];
                    const QColor b = inks[pair % inks.size()];
                    QVERIFY2(pair / inks.size() == pair % inks.size() ||
                                 seenAs(a, eye).distanceToPoint(seenAs(b, eye)) > 20,
                             qPrintable(a.name() + b.name()));
                }
            }
        }
    }
};

/// The offscreen platform's own screen is narrower than the window, which so could not stay full-screen on
/// it.
static int runOnLargeScreen(int argc, char** argv) {
    if (qgetenv("QT_QPA_PLATFORM") == "offscreen") {
        qputenv("QT_QPA_PLATFORM", "offscreen:configfile=tests/cases/screen.json");
    }
    return runSuite<QApplication, TeachingTest>(argc, argv);
}

LRLAB_SUITE_WITH_MAIN(TeachingTest, runOnLargeScreen)
#include "teaching_test.moc"
