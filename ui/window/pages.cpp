#include "ui/window/pages.h"

#include "ui/compare/compare_page.h"
#include "ui/finder/finder_page.h"
#include "ui/landscape/landscape_page.h"
#include "ui/layers/layers_page.h"
#include "ui/map/map_page.h"
#include "ui/train/train_page.h"
#include "ui/tune/tune_page.h"

namespace lrlab::ui {

std::vector<PageEntry> pageList() {
    const auto tr = [](const char* text) { return Page::tr(text); };
    return {
        {"design", tr("Design"), tr("D&esign"), tr("The schedule alone, large"), makePage<TrainPage>},
        {"train", tr("Train"), tr("&Train"), tr("The schedule above the loss of its runs"),
         makePage<TrainPage>},
        {"range finder", tr("Range finder"), tr("&Range Finder"),
         tr("Loss against rate, and a suggested peak"), makePage<FinderPage>},
        {"layers", tr("Layers"), tr("L&ayers"), tr("How fast each group's weights move"),
         makePage<LayersPage>},
        {"map", tr("Map"), tr("&Map"), tr("The final loss over one or two settings"), makePage<MapPage>},
        {"tune", tr("Tune"), tr("T&une"), tr("Which schedule suits this task and length"),
         makePage<TunePage>},
        {"compare", tr("Compare"), tr("&Compare"), tr("The runs' results, and what differs between them"),
         makePage<ComparePage>},
        {"landscape", tr("Landscape"), tr("La&ndscape"), tr("Optimizers' paths over a loss surface"),
         makePage<LandscapePage>},
        {"forecast", tr("Forecast"), tr("F&orecast"), tr("The design's loss, foreseen from other runs"),
         makePage<TrainPage>},
    };
}

} // namespace lrlab::ui
