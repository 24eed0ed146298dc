#include "tests/support/own_tasks.h"
#include "tests/support/window_driver.h"
#include "ui/schedule/train_plot.h"
#include "ui/theme/theme.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QLabel>
#include <QTabBar>
#include <QTextBrowser>

using namespace lrlab;
using namespace lrlab::test;

namespace {

bool isA(const QWidget* widget, std::initializer_list<const char*> sorts) {
    return std::ranges::any_of(sorts, [widget](const char* sort) { return widget->inherits(sort); });
}

/// Qt shows the nearest one up the chain of parents.
bool hasToolTip(const QWidget* widget) {
    if (const auto* tabs = qobject_cast<const QTabBar*>(widget)) {
        return !tabs->tabToolTip(0).isEmpty() && !tabs->tabToolTip(tabs->count() - 1).isEmpty();
    }
    return !widget->toolTip().isEmpty() || (!widget->isWindow() && hasToolTip(widget->parentWidget()));
}

bool isClipped(const QWidget* widget) {
    const auto* label = qobject_cast<const QLabel*>(widget);
    if (label && label->wordWrap()) {
        return label->heightForWidth(label->width()) > label->height();
    }
    return (label || isA(widget, {"QPushButton", "QCheckBox", "QTabBar"})) &&
           widget->sizeHint().width() > widget->width();
}

/// What is amiss with the controls that the window shows.
QStringList flawsOf(QWidget* window) {
    flushEvents();
    QStringList flaws;
    for (QWidget* widget : window->findChildren<QWidget*>()) {
        if (!widget->isVisible() || widget->window() != window || widget->objectName().startsWith("qt_") ||
            isA(widget, {"QHeaderView", "QTableCornerButton"})) {
            continue;
        }
        const QString name = QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        const QString called =
            QString("%1 %2 %3: ").arg(widget->metaObject()->className(), widget->objectName(), name);
        // Views and plots have tips for their parts.
        const bool isControl =
            isA(widget, {"QAbstractButton", "QLineEdit", "QComboBox", "QSlider", "QTabBar"});
        const bool needsName =
            isControl || isA(widget, {"QAbstractItemView", "QCustomPlot", "QPlainTextEdit"});
        if (isControl && !hasToolTip(widget)) {
            flaws << called + "no tooltip";
        }
        if (needsName && (widget->inherits("QAbstractButton") ? name : widget->accessibleName()).isEmpty()) {
            flaws << called + "no accessible name";
        }
        if (isClipped(widget)) {
            flaws << called + "clipped";
        }
    }
    if (window->width() > 1280 || window->height() > 690) {
        flaws << QString("%1 is %2 by %3")
                     .arg(window->windowTitle())
                     .arg(window->width())
                     .arg(window->height());
    }
    return flaws;
}

void verifyNone(QStringList flaws) {
    flaws.removeDuplicates();
    for (const QString& flaw : flaws) {
        qWarning() << flaw;
    }
    QVERIFY(flaws.isEmpty());
}

} // namespace

/// On a screen of 1280 by 720, every control has a tooltip and a name, and no text is cut off.
class AccessibilityTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void everyTabIsWhole_data() {
        QTest::addColumn<QString>("project");
        QTest::newRow("groups") << "resources/examples/adam-then-lbfgs.json";
        QTest::newRow("race") << "resources/examples/rosenbrock.json";
        QTest::newRow("no model") << QString();
    }

    void everyTabIsWhole() {
        QFETCH(QString, project);
        const QByteArray text = project.isEmpty() ? QByteArray() : contentsOf(project);
        WindowDriver app(text.isEmpty() ? scratch_.project(R"("steps": 500000, "lr": 3e-4)")
                                        : scratch_.write(QFileInfo(project).fileName(), text));
        app.window().resize(1276, 688);
        app.click("moreSettings");
        QStringList flaws;
        for (const bool withResults : {false, true}) {
            for (std::size_t tab = 0; tab < app.window().tabs().entries().size(); ++tab) {
                app.press(Qt::CTRL | Qt::Key_Tab);
                if (withResults && !text.isEmpty() && app.find("runMap")->isVisible()) {
                    app.type("map.across.count", "2");
                    app.type("map.up.count", "2");
                    app.click("runMap");
                } else if (withResults && !text.isEmpty() && app.find("finderOptions")->isVisible()) {
                    app.click("finderOptions");
                    app.type("finder.budget", "3000");
                    app.click("findRate");
                } else if (withResults && !text.isEmpty() && app.find("runTune")->isVisible()) {
                    app.type("tune.budget", "600%");
                    app.click("runTune");
                }
                EVENTUALLY(!app.lab().work().active());
                flaws += flawsOf(&app.window());
            }
        }
        verifyNone(flaws);
    }

    void everyDialogIsWhole() {
        WindowDriver app(scratch_.project(shortRun));
        app.window().resize(1276, 688);
        QStringList flaws;
        const auto inspect = [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            QVERIFY(dialog);
            flaws += flawsOf(dialog);
            dialog->close();
            app.showPage("train");
        };
        app.click("splitByLayer");
        for (const char* button : {"export", "countSteps", "spreadRates"}) {
            app.click(button);
            inspect();
        }
        app.chooseFromMenuOf("device", "add slurm");
        inspect();
        app.press(Qt::CTRL | Qt::Key_M);
        inspect();
        app.drop("trainPlot", scratch_.write("plants.csv", plantTable()));
        EVENTUALLY(app.find("useData")->isEnabled());
        inspect();
        app.choose("lr.kind", "Points");
        app.click("lr:table");
        flaws += flawsOf(app.find("curveTable"));
        app.find("curveTable")->close();
        app.showPage("train");
        app.press(Qt::CTRL | Qt::Key_J);
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
        flaws += flawsOf(&app.window());

        app.chooseLesson(2);
        EVENTUALLY(QApplication::activeWindow() && QApplication::activeWindow() != &app.window());
        QApplication::activeWindow()->resize(1276, 688);
        flaws += flawsOf(QApplication::activeWindow());
        delete QApplication::activeWindow();
        verifyNone(flaws);
    }

    void aConfigsBarAndDialogsAreWhole() {
        WindowDriver app(scratch_.write("c.toml", "[optimizer]\nlr = 3e-4\n[training]\nsteps = 1000\n"));
        app.window().resize(1276, 688);
        app.choose("lr.kind", "Cyclic");
        EVENTUALLY(app.find("useNearest")->isVisible());
        QStringList flaws = flawsOf(&app.window());
        app.click("saveConfig");
        flaws += flawsOf(app.find("configDialog"));
        app.click("cancelConfig");
        app.answerDialog([&] {
            flaws += flawsOf(QApplication::activeModalWidget());
            app.click("cancelCommand");
        });
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
        verifyNone(flaws);
    }

    void aPresentedLessonIsEnlargedAndWhole() {
        WindowDriver app(scratch_.project(shortRun));
        app.press(Qt::Key_F5);
        app.chooseLesson(1);
        EVENTUALLY(QApplication::activeWindow() && QApplication::activeWindow() != &app.window());
        const std::unique_ptr<ui::MainWindow> window(
            qobject_cast<ui::MainWindow*>(QApplication::activeWindow()));
        QCOMPARE(ui::typeScale(), 1.25);
        QStringList flaws;
        for (const ui::PageEntry& page : window->tabs().entries()) {
            window->tabs().showPage(page.id);
            window->resize(1280, 688);
            flushEvents();
            flaws += flawsOf(window.get());
        }
        verifyNone(flaws);
    }

    void numbersMayBeTypedAsInGermany() {
        QLocale::setDefault(QLocale(QLocale::German));
        WindowDriver app(scratch_.project(shortRun));
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
        QVERIFY(app.lab().runs().empty());
        app.type("length", "500.000");
        app.type("lr.warmup", "2.000");
        app.type("lr.peak", "0,002");
        app.type("lr.end", "10%");
        QLocale::setDefault(QLocale::c());
        QCOMPARE(app.plan().timeline.steps, 500'000);
        QCOMPARE(app.plan().value(0, Channel::Lr, 1000).value(), 0.001);
        QCOMPARE(app.curve().number("end"), 2e-4);
    }

    void theManualOpensAndItsLinksLead() {
        WindowDriver app(scratch_.project(shortRun));
        app.window().findChild<QAction*>("showManual")->trigger();
        auto* pages = app.find<QTextBrowser>("manual");
        VERIFY_CONTAINS(pages->toPlainText(), "Getting started");
        emit pages->anchorClicked(QUrl("runs.md#fork"));
        VERIFY_CONTAINS(pages->toPlainText(), "Right-click a step of the loss");
        QVERIFY(!pages->loadResource(QTextDocument::ImageResource, QUrl("images/forks.png"))
                     .value<QImage>()
                     .isNull());
    }
};

LRLAB_WINDOW_SUITE(AccessibilityTest)
#include "accessibility_test.moc"
