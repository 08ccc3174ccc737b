"""Shows a sphere in VTK and takes it away again, for as long as it is let."""
import vtk  # type: ignore[import]

renderer, window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
window.AddRenderer(renderer)
while True:
    sphere, mapper, actor = vtk.vtkSphereSource(), vtk.vtkPolyDataMapper(), vtk.vtkActor()
    mapper.SetInputConnection(sphere.GetOutputPort())
    actor.SetMapper(mapper)
    renderer.AddActor(actor)
    window.Render()
    renderer.RemoveActor(actor)
    window.Render()
    del sphere, mapper, actor
    print("sphere closed")
