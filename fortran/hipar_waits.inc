! What a call that takes a wait list and gives an event starts with.
type(hp_event), intent(in), optional :: wait(:)
type(hp_event), intent(out), optional, target :: event
type(c_ptr), allocatable, target :: events(:)
call gather_events(wait, events)
