#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "generated/version.h"
#include "ui/theme/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/project_figure.h"
#include "ui/window/work_dialog.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QLoggingCategory>
#include <QPointer>

#include <iostream>

namespace {

constexpr int badInput = 2;

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int saveFigure(const QString& project, const QString& figure, const QStringList& engine,
               const QString& device) try {
    if (project.isEmpty()) {
        throw lrlab::InputError("--plot",
                                "expected a project too, as in: lrlab --plot figure.png project.json");
    }
    lrlab::ui::applyTheme(lrlab::ui::Theme::Light);
    for (const QString& lack : lrlab::ui::saveProjectFigure(project, figure, engine, device)) {
        std::cerr << "lrlab: notice: " << lack.toStdString() << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "lrlab: " << lrlab::causeOf(error) << '\n';
    return dynamic_cast<const lrlab::InputError*>(&error) ? badInput : 1;
}

} // namespace

int main(int argc, char** argv) {
    // Without a display Qt aborts before --help or a plain message could be printed.
    const bool displayFound = hasDisplay();
    const bool plots =
        std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word.starts_with("--plot"); });
    if (!displayFound || plots) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    if (plots) {
        // Qt warns of a desktop's missing parts, which a figure does not need.
        QLoggingCategory::setFilterRules("default.warning=false");
    }
    const QApplication app(argc, argv);
    lrlab::ui::WorkDialog workDialog;
    QApplication::setOrganizationName("lrlab");
    QApplication::setApplicationName("lrlab");
    QApplication::setApplicationVersion(lrlab::version);
    QGuiApplication::setDesktopFileName("lrlab");
    QApplication::setWindowIcon(QIcon(":/icons/lrlab.png"));

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Design learning-rate and momentum schedules and watch a real model train under them.");
    parser.addHelpOption();
    parser.addVersionOption();
    const QCommandLineOption device("device", "auto, cpu, cuda or cuda:N.", "device", "auto");
    const QCommandLineOption plot(
        "plot", "Saves the figure of the project FILE as a .png, .svg or .pdf, and opens no window.",
        "figure");
    parser.addOptions({device, plot});
    parser.addPositionalArgument(
        "FILE",
        "A project, a log or a lesson to open, a schedule to import, data to train on or a model's script.",
        "[FILE]");
    if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1) {
        std::cerr << "lrlab: "
                  << (parser.errorText().isEmpty() ? "expected at most one project file"
                                                   : parser.errorText().toStdString())
                  << '\n';
        return badInput;
    }
    parser.process(app);
    const QStringList engine{QApplication::applicationDirPath() + "/lrlab-cli", "serve"};
    const QString file = parser.positionalArguments().value(0);
    if (parser.isSet(plot)) {
        return saveFigure(file, parser.value(plot), engine, parser.value(device));
    }
    if (!displayFound) {
        std::cerr << "lrlab: there is no display to open a window on; lrlab-cli works without one\n";
        return 1;
    }

    lrlab::ui::applyTheme(lrlab::ui::savedTheme());
    const QPointer window = new lrlab::ui::MainWindow(engine, parser.value(device));
    // A lesson's window may stay open, and this one's engine must not.
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->rememberLayout();
    window->show();
    file.isEmpty() ? window->resume() : window->begin(file);
    const int status = QApplication::exec();
    delete window;
    return status;
}
