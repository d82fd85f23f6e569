#include "ui/document/examples.h"

#include <QFile>

#include "engine/report/json.h"
#include "ui/base/strings.h"

namespace matlens {

const std::vector<Example>& examples() {
  static const std::vector<Example> all = [] {
    QFile file(":/examples.json");
    file.open(QFile::ReadOnly);
    std::vector<Example> list;
    for (const Json& entry : Json::parse(file.readAll().toStdString())) {
      list.push_back({qt(entry.at("name").get<std::string>()), problemFromJson(entry.at("problem")),
                      entry.contains("first")});
    }
    return list;
  }();
  return all;
}

const ProblemText& firstExample() {
  return std::ranges::find_if(examples(), &Example::first)->text;
}

}  // namespace matlens
