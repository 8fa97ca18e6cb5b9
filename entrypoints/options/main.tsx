import { Options } from '../../components/options/options';
import { mount } from '../../components/shared/mount';

mount(<Options />);
