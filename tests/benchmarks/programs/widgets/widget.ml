type event = Click of int * int | Key of char

class virtual widget =
  object (self)
    val mutable x = 0
    val mutable y = 0
    method virtual width : int
    method virtual height : int
    method place left top = x <- left; y <- top
    method contains px py = px >= x && py >= y && px < x + self#width && py < y + self#height
    method handle (_ : event) = false
    method paint (canvas : Canvas.t) = canvas#fill x y self#width self#height
  end

class label text =
  object
    inherit widget
    val mutable text = text
    method width = String.length text
    method height = 1
    method! paint canvas = canvas#write x y text
  end

class button text on_click =
  object (self)
    inherit label text as super
    method! width = super#width + 2

    method! handle = function
      | Click (px, py) when self#contains px py -> on_click (); true
      | _ -> false
  end

class slider =
  object
    inherit widget
    val mutable level = 3
    method width = level + 1
    method height = 2
    method! handle = function Key '+' -> level <- (level + 1) mod 9; false | _ -> false
  end

class virtual box (children : widget list) =
  object
    inherit widget
    method private sum size = List.fold_left (fun n child -> n + size child) 0 children
    method private largest size = List.fold_left (fun n child -> max n (size child)) 0 children
    method! handle event = List.exists (fun child -> child#handle event) children
    method! paint canvas = List.iter (fun child -> child#paint canvas) children
  end

class row children =
  object (self)
    inherit box children as super
    method width = self#sum (fun child -> child#width)
    method height = self#largest (fun child -> child#height)

    method! place left top =
      super#place left top;
      ignore (List.fold_left (fun left child -> child#place left top; left + child#width) left children)
  end

class column children =
  object (self)
    inherit box children as super
    method width = self#largest (fun child -> child#width)
    method height = self#sum (fun child -> child#height)

    method! place left top =
      super#place left top;
      ignore (List.fold_left (fun top child -> child#place left top; top + child#height) top children)
  end
