// Opens and closes a page of text, for as long as it is let.
import QtQuick 2.0
import QtQuick.Window 2.0

Window {
    visible: true
    width: 300
    height: 200

    Loader {
        id: page
        active: false
        sourceComponent: Rectangle {
            width: 300
            height: 200
            layer.enabled: true
            Repeater { model: 30; Text { y: index * 6; text: "row " + index } }
        }
    }
    Timer {
        interval: 40
        running: true
        repeat: true
        onTriggered: {
            page.active = !page.active
            if (!page.active)
                console.log("page closed")
        }
    }
}
